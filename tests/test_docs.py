"""Runs the manual's examples. A `bash` block needs a cluster, a network or files of the reader's, and is not run."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import rayqc
from rayqc.calibration.faults import KINDS
from tests.support.helpers import cli, column

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GENERATED = runpy.run_path(str(ROOT / "docs/generate.py"))["PAGES"]


def examples(page):
    return re.findall(r"^```(sh|sql|toml|python|csv)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    result = rayqc.demo(folder / "rayqc-demo")
    return folder / "rayqc-demo", result


def test_the_demo_finds_what_it_planted_and_nothing_else(demo):
    assert all(match.overlap > 0.9 for match in demo[1].faults)
    flagged = {verdict.episode_index for verdict in demo[1].audit.datasets[0].verdicts if verdict.status != "PASS"}
    assert flagged == {match.fault.episode_index for match in demo[1].faults}


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, demo, monkeypatch):
    Path("rayqc-demo").symlink_to(demo[0])
    shutil.copytree(demo[0] / "lake", "rayqc-lake")
    monkeypatch.setattr(rayqc, "demo", lambda *_, **__: demo[1], raising=False)
    for language, text in examples(page):
        if language == "sh":
            for program, *arguments in (shlex.split(line, comments=True) for line in text.splitlines()):
                result = cli(*arguments)
                assert (program, result.code) == ("rayqc", 0), result.err
        elif language == "sql" and text.startswith("/*"):
            Path("rules").mkdir()
            Path("rules/short-episode.sql").write_text(text)
        elif language == "sql":
            assert len(rayqc.sql(text)), text
        elif language == "toml":
            Path("example.toml").write_text(text)
            assert rayqc.rules(config="example.toml")
            if page.name == "configuration.md":
                assert not rayqc.check("rayqc-demo/demo", config="example.toml", lake="other", video=False).errors
        elif language == "csv":
            Path("decisions.csv" if "decision" in text else "labels.csv").write_text(text)
        else:
            exec(text, {})


@pytest.mark.parametrize("name", GENERATED)
def test_every_command_rule_and_view_is_documented(name):
    assert (ROOT / "docs" / name).read_text() == GENERATED[name](), "run `python docs/generate.py`"


def test_no_rule_view_or_fault_lacks_its_text():
    rules, calibration = (ROOT / "docs/rules.md").read_text(), (ROOT / "docs/calibration.md").read_text()
    assert [rule.name for rule in rayqc.rules() if f"### `{rule.name}`" not in rules or not rule.explanation] == []
    assert re.findall(r"^\| `(\w+)`.*\|  \|$", (ROOT / "docs/views.md").read_text(), re.MULTILINE) == []
    assert [kind for kind in KINDS if f"`{kind}`" not in calibration] == []


def test_promised_columns_exist(demo):
    promised = re.findall(
        r"^\| `(\w+)` \| [^|]+ \| (`dataset`.*) \|$", (ROOT / "docs/lake.md").read_text(), re.MULTILINE
    )
    assert len(promised) >= 6
    for view, names in promised:
        assert set(re.findall(r"`(\w+)`", names)) <= set(column(f"describe {view}", lake=demo[0] / "lake")), view


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower(), anchor
