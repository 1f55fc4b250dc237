import os

import pytest

from gesture_perception.errors import InputError
from gesture_perception.files.atomic import atomic_write


def write(path):
    with atomic_write(path) as file:
        file.write(b"new")


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    (tmp_path / "file").touch(0o600)
    (tmp_path / "link").symlink_to("file")
    write(tmp_path / "link")
    assert (tmp_path / "file").read_bytes() == b"new"
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.symlink_to(path)])
def test_only_a_file_is_replaced(tmp_path, make):
    make(tmp_path / "other")
    with pytest.raises(InputError, match="other: cannot be written"):
        write(tmp_path / "other")
    assert not (tmp_path / "other").is_file()
