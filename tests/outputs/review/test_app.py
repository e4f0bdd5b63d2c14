"""The app in a browser, on real recordings."""

import shutil

import pytest
from selenium.webdriver import Keys

import rayqc
from tests.support.browser import await_texts, choose, complaints, find, press, texts, type_keys, visit
from tests.support.helpers import rows
from tests.support.review import reviewing
from tests.support.sandbox import wait_until

SO101, AGILEX = "biso101-v21", "agilex-v21"
HOSTILE = "<img src=x onerror=\"document.title='run'\"></textarea><b>'; drop table decisions; --"


@pytest.fixture(scope="module")
def lake(real, tmp_path_factory):
    folder = tmp_path_factory.mktemp("app") / "lake"
    rayqc.check(real / SO101, real / AGILEX, real / "cr5-v21", lake=folder)
    return folder


@pytest.fixture(scope="module")
def server(lake):
    with reviewing(lake) as serving:
        yield serving


@pytest.fixture
def page(chromium, server, lake):
    yield chromium
    assert complaints(chromium, f"http://{server.host}/") == []
    chromium.get("data:,")
    shutil.rmtree(lake / "decisions", ignore_errors=True)


def decided(page, lake, columns="episode_index, subject, value"):
    await_texts(page, "#saving", ["Saved"])
    return rows(f"select {columns} from decisions order by all", lake=lake)


def frame(page):
    return int((texts(page, "#position")[0] or "frame -1").split()[1])


def listed(page):
    return texts(page, "#episodes tbody td:first-child")


@pytest.mark.parametrize(("name", "cameras"), [(SO101, 2), (AGILEX, 3), ("cr5-v21", 1)])
def test_any_episode_plays_beside_its_joints(page, server, name, cameras):
    visit(page, server.at(view="episode", of=name, episode=int(name != AGILEX)))
    wait_until(lambda: frame(page) > 12)
    brightness = """return [...document.querySelectorAll("canvas")].map((canvas) => {
        const middle = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1).data;
        return Math.max(...middle.filter((_, at) => at % 4 < 3));
    })"""
    assert [level > 60 for level in page.execute_script(brightness)] == [True] * cameras
    assert find(page, ".general .plot[aria-label$=']']") and texts(page, ".problem") == [""] * cameras


def test_a_click_on_a_finding_loops_it(page, server):
    visit(page, server.at(view="episode", of=SO101, episode=1))
    find(page, ".item")
    type_keys(page, " ", "c")
    for label, row in (("Cut up to frame", 105), ("Cut from frame", 100)):
        await_texts(page, "#saving", ["Saved"])
        field = f"document.querySelector(`[aria-label='{label}']`)"
        page.execute_script(f"Object.assign({field}, {{value: {row}}}).dispatchEvent(new Event('change'))")
    wait_until(lambda: "frames [100, 105)" in texts(page, ".item[aria-current]")[0])
    find(page, ".timeline .bar.own").click()
    seen = [wait_until(lambda: (row := frame(page)) >= 86 and row)]
    wait_until(lambda: seen.append(frame(page)) or seen[-1] < seen[-2])
    assert 86 <= min(seen) <= max(seen) < 119


def test_the_queue_is_worked_with_single_keys_and_survives_a_reload(page, server, lake):
    visit(page, server.at(dataset=SO101))
    before = texts(page, ".big")[0]
    visit(page, server.at(view="queue", dataset=SO101, decided="undecided"))
    order = [int(text) for text in listed(page)]
    assert order[0] == 0
    type_keys(page, "nkxxxu")
    assert texts(page, "h1") == [f"{SO101} · episode {order[3]}"]
    expected = [(0, "episode", "keep"), *sorted((number, "episode", "exclude") for number in order[1:3])]
    assert decided(page, lake) == expected
    page.refresh()
    find(page, ".episode")
    type_keys(page, Keys.ESCAPE)
    assert [int(text) for text in listed(page)] == order[3:]
    choose(page, "Decision", "keep")
    assert texts(page, "#episodes tbody td")[:4] == ["0", "✕ FAIL", "exclude", "keep"]
    find(page, "nav a").click()
    wait_until(lambda: texts(page, ".big"))
    assert texts(page, ".big")[0] not in (before, "")


def test_findings_cuts_and_texts_are_decided_and_stay_text(page, server, lake):
    visit(page, server.at(view="episode", of=SO101, episode=0, frame=50))
    await_texts(page, ".item[aria-current] .link", ["black · cam0"])
    type_keys(page, "i", Keys.RIGHT, Keys.RIGHT, "o")
    assert decided(page, lake, "rule, value, cut_start, cut_end") == [("black", "cut", 50, 53)]
    type_keys(page, "d", "m", HOSTILE, Keys.ENTER)
    await_texts(page, ".set-aside .link", ["black · cam0"])
    type_keys(page, "t", Keys.END, HOSTILE, Keys.ENTER)
    task = f"bimanual cloth manipulation{HOSTILE}"
    assert decided(page, lake) == [(0, "finding", "dismiss"), (0, "note", HOSTILE), (0, "task", task)]
    visit(page, server.at(view="queue", text="drop table"))
    assert (texts(page, "#episodes td:last-child"), texts(page, "main img, main b")) == ([task + HOSTILE], [])


def test_a_filtered_list_is_decided_at_once_and_a_second_window_follows(page, server, lake):
    visit(page, server.at(view="queue", decided="exclude"))
    first = page.current_window_handle
    page.switch_to.new_window("window")
    visit(page, server.at(view="queue", dataset=SO101))
    choose(page, "Cause", "black")
    choose(page, "Cause", "timestamps (rate)")
    assert len(listed(page)) == 8
    choose(page, "Combine", "all")
    assert listed(page) == ["0"]
    choose(page, "Camera", "observation.images.cam1")
    assert listed(page) == []
    visit(page, server.at(view="queue", dataset=SO101, advice="review"))
    press(page, "Exclude all 7")
    assert len(decided(page, lake)) == 7
    page.close()
    page.switch_to.window(first)
    await_texts(page, "#count", ["1 to 7 of 7 episodes"])


def test_every_view_has_an_address_and_back_works(page, server):
    def seen():
        picker = find(page, "[aria-label=Dataset]").get_attribute("value")
        return picker, texts(page, "h1, section > h2")[0]

    visit(page, server.url)
    history = [("", "3 datasets"), (SO101, SO101), (SO101, "Queue"), (SO101, f"{SO101} · episode 0"), (AGILEX, "Queue")]
    choose(page, "Dataset", SO101)
    assert all(
        rule.removesuffix(": ") in " ".join(texts(page, "#causes td:first-child"))
        for rule in texts(page, ".cards strong")
    )
    assert len(texts(page, ".cards strong")) == 4 and "rayqc export dataset" in texts(page, ".cards code")
    find(page, "#causes a").click()
    find(page, "#episodes a").click()
    find(page, ".episode")
    choose(page, "Dataset", AGILEX)
    for step, views in ((page.back, history[-2::-1]), (page.forward, history[1:])):
        for view in views:
            step()
            wait_until(lambda view=view: seen() == view, 10)


@pytest.mark.parametrize("view", ["overview", "queue", "wall", "measurements", "episode"])
def test_nothing_overflows_a_narrow_window(page, server, view):
    metrics = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        visit(page, server.at(view=view, dataset=SO101, of=SO101, episode=0))
        find(page, {"measurements": ".chart", "episode": ".general .plot"}.get(view, "section"))
        overflowing = """return [document.documentElement, ...document.querySelectorAll("section, .card, .label")]
            .filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.textContent.slice(0, 80))"""
        assert page.execute_script(overflowing) == []
    finally:
        page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_wall_shows_first_and_last_frames_in_either_theme(page, server):
    def colours():
        return page.execute_script("return getComputedStyle(document.body).backgroundColor")

    visit(page, server.at(view="wall", dataset=SO101))
    wait_until(lambda: page.execute_script("return [...document.images].filter(i => i.naturalWidth).length") == 16)
    light = colours()
    page.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    )
    assert (light, colours()) == ("rgb(245, 246, 248)", "rgb(17, 21, 27)")
