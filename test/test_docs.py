"""The manual's commands parse, its quick ones run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from rooms import write_room

from postman_robot.cli.main import build_parser, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
QUICK_S = 600


def blocks(page, language):
    return re.findall(f"^```(?:{language})\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    """Return the arguments of each postman-robot command that has no shell variable in it."""
    lines = "".join(blocks(page, "sh|bash")).replace("\\\n", " ").splitlines()
    typed = [re.match(r"\s*(?:\.venv/bin/)?postman-robot ([^$]*)$", line) for line in lines]
    return [shlex.split(match[1], comments=True) for match in typed if match]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_resolve(page):
    for words in commands(page):
        assert build_parser(words).parse_args(words).run_command
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)(?:#([^)]+))?\)", page.read_text()):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", (page.parent / target).read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text())
    assert set(listed) == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize(
    ("name", "made"),
    [
        ("start.md", []),
        ("monitoring.md", ["both.html", "both.gif", "tables/waits.csv"]),
        ("own-building.md", ["site.yaml", "site-places.png", "first.html"]),
    ],
)
def test_quick_commands_run(name, made, tmp_path, monkeypatch, capsys):
    write_room(tmp_path).unlink()
    (tmp_path / "room.yaml").rename(tmp_path / "map.yaml")
    monkeypatch.chdir(tmp_path)
    for words in commands(ROOT / "docs" / name):
        if words[0] == "demo":  # the same job, without the minute that the graph would take
            words = ["simulate", *words[1:], "--seconds", str(QUICK_S)]
        if words[0] != "monitor":
            main(words)
    assert "delivered" in capsys.readouterr().out
    assert [file for file in made if not (tmp_path / file).exists()] == []


def test_the_python_example_runs(capsys):
    exec(blocks(ROOT / "docs/start.md", "python")[0], {})
    assert int(capsys.readouterr().out) > 0
