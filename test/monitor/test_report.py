import base64
import csv
import shutil
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from live_robot import ACCENTED, FORMULA, MARKUP
from PIL import Image

from postman_robot.cli.main import main
from postman_robot.monitor.report import extremes

STORED = Path(__file__).parents[1] / "stored" / "run-1.jsonl"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.sources = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    logs = [str(shutil.copy(STORED, folder / name)) for name in ("a.jsonl", "<i>$^$.jsonl")]
    main(["report", *logs, "--csv", f"{folder}/tables", "--animation", f"{folder}/both.gif"])
    return folder


def test_the_page_stands_alone_and_names_stay_text(folder):
    page = Page(folder / "a-compared.html")
    assert {MARKUP, FORMULA, ACCENTED, "<i>$^$"} <= set(page.texts)
    assert not page.tags & {"b", "i", "script", "link"}
    assert [source[:26] for source in page.sources] == ["data:image/svg+xml;base64,"] * 3
    drawn = ElementTree.fromstring(base64.b64decode(page.sources[0][26:]))
    assert {MARKUP, FORMULA, ACCENTED} <= set(drawn.itertext())


def test_no_cell_of_a_csv_file_is_a_formula(folder):
    files = {
        path.stem: list(csv.reader(path.read_text("utf-8-sig").splitlines()))
        for path in (folder / "tables").iterdir()
    }
    assert set(files) == {"summary", "waits", "errands", "failures", "letters", "samples"}
    assert [row[1] for row in files["waits"][1:]] == [MARKUP, ACCENTED, f"'{FORMULA}"] * 2
    assert not [c for rows in files.values() for row in rows for c in row if c.startswith("=")]


def test_the_animation_moves(folder):
    with Image.open(folder / "both.gif") as film:
        first = np.asarray(film.convert("RGB"))
        film.seek(film.n_frames - 1)
        assert film.n_frames > 30
        assert (np.asarray(film.convert("RGB"))[60:] != first[60:]).any()


def test_a_report_never_replaces_its_log(tmp_path):
    log = shutil.copy(STORED, tmp_path / "run.html")
    with pytest.raises(SystemExit, match="would replace the run log"):
        main(["report", str(log)])
    assert log.read_bytes() == STORED.read_bytes()


def test_thinning_a_chart_keeps_its_spikes():
    values = np.zeros(100_000)
    values[[12_345, 77_777]] = 9, -4
    kept = extremes(values, 100)
    assert len(kept) <= 102 and {0, 12_345, 77_777, 99_999} <= set(kept)
