import shutil
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from rayqc.outputs.review import content
from tests.support import browser as browsers
from tests.support.editing import edit_episodes
from tests.support.helpers import LEFT, SMALL
from tests.support.sandbox import wait_until

NAME = "=a\"b'</script><img src=x>"
TASK = "</script><script>document.title = 'run'</script> <b>\"bold\"</b>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    planted = [Fault("black", 1, LEFT, 30, 60), Fault("spike", 2, None, 40, 41, 0.4, "observation.state", 1)]
    root = generate(folder / "robot", [90, 100, 80, 95], planted, cameras=["left", "right"], size=SMALL)
    edit_episodes(root, lambda row: row | {"tasks": [*row["tasks"], TASK]}, 3)
    rayqc.check(root, lake=folder / "lake", dataset=NAME)
    rayqc.report(folder / "report.html", lake=folder / "lake")
    return folder


@pytest.fixture(scope="module")
def chromium(folder):
    if not browsers.is_installed():
        pytest.skip("needs chromium and chromedriver on PATH")
    with browsers.chromium(folder) as browser:
        yield browser


@pytest.fixture
def page(chromium, folder):
    chromium.get((folder / "report.html").as_uri())
    yield chromium
    assert browsers.complaints(chromium) == []


def find(page, selector):
    return page.find_element("css selector", selector)


def texts(page, selector):
    return page.execute_script("return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector)


def listed(page):
    return [int(text) for text in texts(page, "#episodes tbody td:first-child")]


def press(page, text):
    page.find_element("xpath", f"//button[.='{text}']").send_keys(Keys.ENTER)


def test_the_answer_comes_first_and_users_text_stays_text(page):
    assert texts(page, ".big") == ["9 s of 12 s", "✓ Yes"]
    assert (texts(page, "h1"), page.title) == ([NAME], f"{NAME} · rayqc report")
    assert any(text.endswith(TASK) for text in texts(page, "#episodes td"))


def test_the_table_sorts_and_filters_by_keyboard(page):
    assert listed(page)[0] == 1
    press(page, "Length")
    assert listed(page) == [2, 0, 3, 1]
    press(page, "Length")
    assert listed(page) == [1, 3, 0, 2]
    find(page, "input[type=search]").send_keys("spike")
    assert listed(page) == [2]
    Select(find(page, "[aria-label=Status]")).select_by_value("FAIL")
    assert listed(page) == []


def test_an_episode_shows_frames_curves_and_pairing(page):
    find(page, "[aria-label='Open episode 1']").send_keys(Keys.ENTER)
    assert [text.split(" · ")[0] for text in texts(page, "dialog .frames figcaption")] == ["before", "during", "after"]
    assert page.execute_script("return [...document.querySelectorAll('dialog img')].every(i => i.naturalWidth)")
    assert find(page, "dialog .js-plotly-plot") and len(texts(page, ".matrix td")) == 4
    press(page, "Next")
    assert "observation.state[left_joint_1" in texts(page, "dialog figcaption")[0]


def test_saved_decisions_are_read_by_export(page, folder):
    find(page, "[aria-label='Open episode 1']").click()
    Select(find(page, "[aria-label='Your decision']")).select_by_value("keep")
    press(page, "Close")
    press(page, "Save decisions")
    wait_until(lambda: (folder / "decisions.csv").exists() and (folder / "decisions.csv").read_text())
    assert rayqc.export("episodes", lake=folder / "lake", decisions=folder / "decisions.csv").episodes == [0, 1, 2, 3]


def test_it_renders_with_the_videos_gone(page, folder, tmp_path):
    rayqc.check(shutil.copytree(folder / "robot", tmp_path / "robot"))
    shutil.rmtree("robot/videos")
    page.get(rayqc.report().absolute().as_uri())
    find(page, "[aria-label='Open episode 1']").click()
    assert find(page, "dialog .js-plotly-plot") and not texts(page, "dialog img")
    assert "source files are gone or changed" in find(page, "dialog").text


def test_pictures_are_bounded_and_the_report_says_so(folder, monkeypatch):
    monkeypatch.setattr(content, "_EVIDENCE_BYTES", 100)
    text = Path(rayqc.report(lake=folder / "lake")).read_text()
    assert ("pictures and curves are limited to 0 of" in text, '"picture":"data:' in text) == (True, False)
