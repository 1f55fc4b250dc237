import json

import pytest

from gesture_hmm.methods import METHODS
from gesture_perception.files.recordings import write_recording
from gesture_perception.performer import Performer
from support.browser import chromium
from support.command import gesture, refusal

MARKUP = '<img src=x onerror="document.title=1"> $x^2$ & é'
FOLDERS = {MARKUP: "circle_clockwise", "round": "circle_clockwise", "square": "square"}


def write_takes(folder, seed, takes):
    performer = Performer(seed)
    for name, performed in FOLDERS.items():
        for number in range(takes):
            write_recording(folder / name / f"{number}.csv", performer.take(performed, "phone"))


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    root = tmp_path_factory.mktemp("evaluation")
    for seed, person in enumerate(["ann", "<b>bob"]):
        write_takes(root / "people" / person, seed, 2)
    write_recording(root / "people/ann/square/<i>slip.csv", Performer(0).take("swipe_left", "phone"))
    done = gesture("evaluate", root / "people", "--report", root / "report", "--jobs", 2, "--json")
    assert done.returncode == 0, done.stderr
    return root, done, json.loads((root / "report/report.json").read_text())


def test_every_method_is_compared_with_progress_shown(evaluated):
    _, done, report = evaluated
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["method"] for line in lines] == list(report["methods"]) == list(METHODS)
    assert done.stderr.strip().endswith("(100%)")
    for line, own in zip(lines, report["methods"].values(), strict=True):
        for protocol in ("within", "across"):
            low, high = own[protocol]["interval"]
            assert low <= line[protocol] == own[protocol]["accuracy"] <= high
            assert sum(map(sum, own[protocol]["confusion"])) == 13
        assert min(own["training_s"], own["recognition_ms"], own["model_bytes"]) > 0


def test_one_process_gives_the_same_figures(evaluated, tmp_path):
    root, _, report = evaluated
    done = gesture("evaluate", root / "people", "--report", tmp_path, "--jobs", 1, "--method", "cwt-dtw")
    assert f"Open {tmp_path / 'index.html'}" in done.stdout
    alone = json.loads((tmp_path / "report.json").read_text())["methods"]["cwt-dtw"]
    for part in ("within", "across", "curve"):
        assert alone[part] == report["methods"]["cwt-dtw"][part]


def test_the_page_stands_alone_shows_the_figures_and_keeps_names_as_text(evaluated):
    root, _, report = evaluated
    address, requests = (root / "report/index.html").as_uri(), []
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        assert requests == [address]
        assert page.locator("img, script").count() == 0
        assert page.locator(".matrix tbody th").all_text_contents()[:3] == list(FOLDERS)
        assert page.get_by_role("rowheader", name="<b>bob").count() == 2
        assert page.locator("article", has_text="<i>slip.csv").locator(".odd polyline").count() == 3
        rows = page.locator("table").first.locator("tbody tr").all_text_contents()
        for row, (method, own) in zip(rows, report["methods"].items(), strict=True):
            assert row.startswith(f"{method}{own['within']['accuracy']:.1f}%")
        assert page.locator(".chart g").count() == 2 * len(METHODS)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_bad_input_is_refused_before_any_work(tmp_path):
    write_takes(tmp_path / "single", 0, 1)
    (tmp_path / "file").write_text("mine")
    assert "two different takes" in refusal("evaluate", tmp_path / "single", "--report", tmp_path / "report")
    assert "file: cannot be written" in refusal(
        "evaluate", tmp_path / "single", "--report", tmp_path / "file"
    )
    assert not (tmp_path / "report").exists()
