from tests.support.frames import filmed
from tests.support.literal import detect

BLACK = {"black_ratio": 0.995}
WHERE = "episode_index, start_frame, end_frame, severity"


def test_half_a_second_of_black_is_high():
    views = filmed({range(10, 15): BLACK}, {range(10, 14): BLACK}, {range(60): {"black_ratio": 0.98}})
    assert detect("black", WHERE, **views) == [(0, 10, 15, "high")]


def test_near_faults_are_one_within_max_gap_s():
    views = filmed({range(10, 13): BLACK, range(15, 18): BLACK})
    assert detect("black", WHERE, **views) == []
    assert detect("black", WHERE, settings={"black.max_gap_s": 0.2}, **views) == [(0, 10, 18, "high")]
