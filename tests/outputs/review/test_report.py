import shutil
from pathlib import Path

import pytest
from selenium.webdriver import Keys

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from rayqc.outputs.review import offline
from tests.support.browser import await_texts, choose, complaints, find, press, texts, type_keys, visit
from tests.support.editing import edit_episodes
from tests.support.helpers import LEFT, RIGHT, SMALL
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


@pytest.fixture
def page(chromium, folder):
    visit(chromium, (folder / "report.html").as_uri() + "#view=queue")
    yield chromium
    chromium.execute_script("localStorage.clear()")
    assert complaints(chromium) == []


def listed(page):
    return [int(text) for text in texts(page, "#episodes tbody td:first-child")]


def saved_file(page, downloads):
    file = downloads / "decisions.csv"
    file.unlink(missing_ok=True)
    press(page, "Save decisions")
    wait_until(lambda: file.exists() and file.read_text())
    return file


def test_the_answer_comes_first_and_users_text_stays_text(page, folder):
    assert any(text.endswith(TASK) for text in texts(page, "#episodes td"))
    visit(page, (folder / "report.html").as_uri())
    assert texts(page, ".big") == ["9 s of 12 s", "2 episodes", "✓ Yes"]
    assert (texts(page, "h1"), page.title) == ([NAME], f"{NAME} · rayqc")


def test_the_table_sorts_and_filters_by_keyboard(page):
    assert listed(page)[0] == 1
    press(page, "Length")
    assert listed(page) == [2, 0, 3, 1]
    type_keys(page, Keys.ENTER)
    assert listed(page) == [1, 3, 0, 2]
    find(page, "input[type=search]").send_keys("spike")
    assert listed(page) == [2]
    choose(page, "Status", "FAIL")
    assert listed(page) == []


def test_an_episode_shows_a_clip_frames_curves_and_pairing(page):
    find(page, "[aria-label='Open episode 1']").send_keys(Keys.ENTER)
    find(page, ".frames img")
    assert [text.split(" · ")[0] for text in texts(page, ".frames figcaption")] == ["before", "during", "after"]
    assert page.execute_script("return [...document.images].every(i => i.naturalWidth)")
    assert "0.99: black.min_black_ratio" in texts(page, ".evidence .label")[0] and len(texts(page, "aside .heat")) == 4
    seen = "return [position.value, document.querySelector('canvas').getContext('2d').getImageData(80, 60, 1, 1).data]"
    is_black = {}

    def has_played():
        position, pixel = page.execute_script(seen)
        is_black[int((position or "frame 9").split()[1])] = pixel[3] > 0 and max(pixel[:3]) < 25
        return len(is_black) > 20 and len(set(is_black.values())) > 1

    wait_until(has_played)
    assert is_black == {row: 30 <= row < 60 for row in is_black}
    press(page, "Next")
    assert "observation.state[left_joint_1" in find(page, ".evidence .plot").get_attribute("aria-label")


def test_a_sound_episode_shows_its_ends_and_its_joints(page):
    find(page, "[aria-label='Open episode 0']").click()
    assert find(page, ".general .plot") and len(texts(page, ".ends img")) == 2


def test_decisions_outlast_a_reload_and_are_read_by_export(page, folder, downloads):
    type_keys(page, "nk", Keys.ESCAPE)
    await_texts(page, "#saving", ["Saved"])
    saved_file(page, downloads)
    page.refresh()
    find(page, "[aria-label='Open episode 0']").click()
    press(page, "Exclude")
    type_keys(page, Keys.ESCAPE)
    file = saved_file(page, downloads)
    assert rayqc.export("episodes", lake=folder / "lake", decisions=file).episodes == [1, 2, 3]
    page.execute_script("localStorage.clear()")
    page.refresh()
    find(page, "input[type=file]").send_keys(str(file))
    await_texts(page, "#episodes td:nth-child(4)", ["keep", "", "", "exclude"])


def test_a_file_of_decisions_loads_as_people_save_it_or_names_its_line(page, tmp_path):
    (tmp_path / "bad.csv").write_text("episode_index,decision\n1,keep\n9,keep\n")
    find(page, "input[type=file]").send_keys(str(tmp_path / "bad.csv"))
    await_texts(page, "#alert", [f"bad.csv was not loaded: line 3: {NAME} has no episode '9'."])
    (tmp_path / "mine.csv").write_text(
        "My review\r\n\r\nNote;Episode;Decision\r\n;1; Keep \r\n;;\r\nx;0;EXCLUDE", "utf-8-sig"
    )
    find(page, "input[type=file]").send_keys(str(tmp_path / "mine.csv"))
    await_texts(page, "#episodes td:nth-child(4)", ["keep", "", "", "exclude"])


def test_a_cause_lists_its_own_episodes_and_crossed_cameras_show_every_picture(page, tmp_path):
    planted = [
        Fault("underexposure", 0, LEFT, 20, 60),
        Fault("overexposure", 1, LEFT, 20, 60),
        Fault("crossed", 2, LEFT, 0, 150, other_camera=RIGHT),
    ]
    rayqc.check(generate(tmp_path / "robot", [150] * 5, planted, cameras=["left", "right"], size=SMALL))
    visit(page, rayqc.report().absolute().as_uri())
    page.find_element("link text", "exposure (dark)").click()
    await_texts(page, "#episodes tbody td:first-child", ["0"])
    visit(page, Path("rayqc-report.html").absolute().as_uri() + "#view=episode&of=robot&episode=2")
    assert find(page, f"canvas[data-camera='{RIGHT}']") and len(texts(page, "canvas, .frames img")) == 2 + 6


def test_it_renders_with_the_videos_gone(page, folder, tmp_path):
    rayqc.check(shutil.copytree(folder / "robot", tmp_path / "robot"))
    shutil.rmtree("robot/videos")
    visit(page, rayqc.report().absolute().as_uri() + "#view=episode&of=robot&episode=1")
    assert find(page, ".evidence .plot") and not texts(page, "main img")
    assert "source files are gone or changed" in find(page, "main").text


def test_pictures_are_bounded_and_the_report_says_so(folder, monkeypatch):
    monkeypatch.setattr(offline, "_EVIDENCE_BYTES", 100)
    text = Path(rayqc.report(lake=folder / "lake")).read_text()
    assert ("pictures and curves are limited to 0 of" in text, '"picture":"data:' in text) == (True, False)
