"""The interval macro, on literal rows."""

import duckdb
from hypothesis import given, settings
from hypothesis import strategies as st

from rayqc.judging.rulebook import Rulebook

FRAME_NS = 100_000_000


def intervals(flagged, min_duration_s=0.0, max_gap_s=0.0, owned=()):
    """Frames are 0.1 s long."""
    connection = duckdb.connect()
    connection.execute(
        """create table clips as select 'd' as dataset, 0 as episode_index, 'c' as camera, 1 as clip_id,
        'p' as path, 'measured' as state, false as is_depth"""
    )
    connection.execute(
        f"""create table flagged as select 'd' as dataset, 0 as episode_index, 'c' as camera,
        1 as clip_id, null::varchar as variant, frame as frame_index,
        frame * {FRAME_NS} as timestamp_ns, (frame + 1) * {FRAME_NS} as frame_end_ns, 1.0 as value
        from unnest(?::bigint[]) as frames(frame)""",
        [list(flagged)],
    )
    connection.execute(
        """create table owners as select 'd' as dataset, 0 as episode_index, 'c' as camera,
        span[1] as start_frame, span[2] as end_frame from unnest(?::bigint[][]) as spans(span)""",
        [[list(span) for span in owned]],
    )
    for macro in ("intervals", "unowned"):
        connection.execute(Rulebook().views[macro])
    connection.execute("create table left_over as from unowned(flagged, owners)")
    columns = "start_frame, end_frame, bad_frames, start_ns, end_ns"
    found = f"select {columns} from intervals(left_over, {min_duration_s}, {max_gap_s}) order by 1"
    result = connection.execute(found).fetchall()
    assert all((start_ns, end_ns) == (start * FRAME_NS, end * FRAME_NS) for start, end, _, start_ns, end_ns in result)
    return [row[:3] for row in result]


def test_the_shortest_duration_is_inclusive():
    assert intervals([*range(5), *range(10, 14)], min_duration_s=0.5) == [(0, 5, 5)]


def test_a_merged_incident_keeps_its_true_count():
    assert intervals([0, 1, 2, 5, 6, 7, 11], max_gap_s=0.2) == [(0, 8, 6), (11, 12, 1)]


def test_gaps_do_not_count_towards_the_shortest_duration():
    assert intervals([0, 4, 8], min_duration_s=0.5, max_gap_s=0.3) == []


def test_what_an_owner_leaves_must_pass_the_gate_again():
    assert intervals(range(20), min_duration_s=0.5, owned=[(3, 12)]) == [(12, 20, 8)]


@settings(max_examples=40)
@given(st.sets(st.integers(0, 40)), st.integers(0, 6), st.integers(0, 3), st.integers(0, 40), st.integers(0, 8))
def test_intervals_match_a_plain_loop(flagged, shortest, gap, owned_from, owned_count):
    groups = []
    for frame in sorted(flagged - set(range(owned_from, owned_from + owned_count))):
        if not groups or frame - groups[-1][-1] - 1 > gap:
            groups.append([])
        groups[-1].append(frame)
    expected = [(group[0], group[-1] + 1, len(group)) for group in groups if len(group) >= shortest]
    assert intervals(flagged, shortest / 10, gap / 10, [(owned_from, owned_from + owned_count)]) == expected
