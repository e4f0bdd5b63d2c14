from tests.support.literal import detect
from tests.support.staged import declared, episodes

WHAT = "episode_index, variant, severity, loader_effect"
REPEATED = episodes({"times_listed": 2}, {"position": 2})


def test_a_gap_is_reported_once_at_the_first_divergence():
    views = {"declared_datasets": declared(), "episodes": episodes({}, {"episode_index": 2}, {"episode_index": 3})}
    [(*finding, message)] = detect("episode-order", f"{WHAT}, message", **views)
    assert finding == [None, "not by position", "medium", "misleads"]
    assert message.startswith("Row 1 of the episode table holds episode 2;")


def test_a_repeat_misleads_only_the_v3_loader():
    found = detect("episode-order", WHAT, declared_datasets=declared(), episodes=REPEATED)
    assert found == [(0, "repeated", "medium", "misleads")]
    found = detect("episode-order", WHAT, declared_datasets=declared("v2.1"), episodes=REPEATED)
    assert found == [(0, "repeated", "medium", None)]


def test_episodes_in_order_are_sound():
    assert detect("episode-order", declared_datasets=declared(), episodes=episodes({}, {})) == []


def test_loose_videos_may_have_any_numbers():
    assert detect("episode-order", declared_datasets=declared("videos"), episodes=episodes({"episode_index": 7})) == []
