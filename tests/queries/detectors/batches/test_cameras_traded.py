import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from tests.support.helpers import LEFT, SMALL, TOP, faults, statuses


def test_an_overview_and_a_wrist_camera_that_traded_places_are_found_and_put_back(tmp_path):
    planted = [Fault("traded", number, TOP, 0, 60, other_camera=LEFT) for number in (1, 4)]
    rayqc.check(generate(tmp_path / "robot", [60] * 6, planted, cameras=["top", "left"], size=SMALL))
    assert faults("episode_index", "rule = 'cameras-traded'") == [(1,), (4,)]
    assert {episode for episode, _ in faults()} == {1, 4}
    rayqc.export("dataset", "clean", repair=["cameras-traded"])
    assert statuses(rayqc.check("clean", lake="again")) == ["PASS"] * 6


def test_one_view_under_both_keys_is_no_trade(tmp_path):
    planted = [Fault("same-view", 1, LEFT, 0, 60, other_camera=TOP)]
    rayqc.check(generate(tmp_path / "robot", [60] * 6, planted, cameras=["top", "left"], size=SMALL))
    assert faults("episode_index, rule", "rule in ('cameras-traded', 'same-view')") == [(1, "same-view")]
