import json
import zipfile

import numpy as np
import pytest

from gesture_hmm.model_file import read_state, write_state
from gesture_perception.errors import InputError

STATE = {
    "names": ["é", "arrays"],
    "deep": [{"mean": np.arange(6.0).reshape(2, 3)}],
    "flags": np.array([True]),
}


def crafted(path, arrays, content=b"\0" * 8, version=1):
    head = {"format": version, "kind": "gesture", "state": {"a": None}, "arrays": arrays}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", json.dumps(head))
        archive.writestr("arrays.bin", content)
    return path


def test_state_comes_back_whole(tmp_path):
    write_state(tmp_path / "m", "gesture", STATE)
    np.testing.assert_equal(read_state(tmp_path / "m", "gesture", dict), STATE)


def test_damage_anywhere_is_named_or_harmless(tmp_path):
    path = tmp_path / "m"
    write_state(path, "gesture", STATE)
    whole = path.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                np.testing.assert_equal(read_state(path, "gesture", dict), STATE)
            except InputError as error:
                assert str(error).startswith(str(path))


@pytest.mark.parametrize(
    "array",
    [[["a"], "O", [1]], [["a"], "<f8", [10**12]], [["a"], "<f8", [-1]], [["a"], "<f8", ["x", 10**10]]],
)
def test_objects_and_false_shapes_are_refused(tmp_path, array):
    with pytest.raises(InputError, match="damaged"):
        read_state(crafted(tmp_path / "m", [array]), "gesture", dict)


def test_newer_format_and_other_kind_say_so(tmp_path):
    with pytest.raises(InputError, match="newer version"):
        read_state(crafted(tmp_path / "m", [], version=2), "gesture", dict)
    with pytest.raises(InputError, match="is a gesture model, but a task model"):
        read_state(crafted(tmp_path / "m", []), "task", dict)
