from tests.support.joints import STATE_NAME, eventful
from tests.support.literal import detect
from tests.support.staged import SPAN

LEAP = {"is_spike": False, "row": 1, "end_row": 2, "context": 0.01}


def test_a_large_first_step_followed_by_calm_is_medium():
    views = eventful(LEAP, {}, {"size": 0.1}, {"context": 0.2}, {"row": 20, "end_row": 21})
    assert detect("stale-first-row", f"{SPAN}, dimension", **views) == [(0, 0, 1, "medium", STATE_NAME)]


def test_fingers_may_snap_to_their_first_command():
    assert detect("stale-first-row", **eventful(LEAP, {}, role="hand")) == []
