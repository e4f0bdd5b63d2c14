"""Literal rows of one joint, which moves between -1 and 1, and of the arm that it belongs to."""

from tests.support.staged import FPS, LENGTH, per_episode

STATE, ACTION = 0, 1
STATE_NAME, ACTION_NAME = "observation.state[elbow]", "action[elbow]"
SHAPE = {
    "rows": LENGTH, "fps": FPS, "valid_rows": LENGTH, "levels": LENGTH, "low": -1, "q01": -1, "q99": 1, "high": 1,
    "low_row": 10, "high_row": 40, "span": 2, "travel": 4, "largest_step": 0.1, "wraps": 0,
}  # fmt: skip


def joint(*states, action=None, role="joint", kind="absolute"):
    """The views `contract` and `dimension_shapes`, from what differs in each episode's state and in every action."""
    both = {"robot": "r", "name": "elbow", "index": 3, "role": role}
    driver = {"kind": kind, "drives": STATE, "source_column": "body_source"}
    return {
        "contract": [
            both | {"id": STATE, "side": "state", "feature": "observation.state", "dimension": STATE_NAME},
            both | {"id": ACTION, "side": "action", "feature": "action", "dimension": ACTION_NAME} | driver,
        ],
        "dimension_shapes": per_episode(SHAPE | {"id": STATE}, *states)
        + per_episode(SHAPE | {"id": ACTION}, *[action or {}] * len(states)),
    }


def eventful(usual, *events, state=None, **options):
    """A joint with one candidate spike or jump in each episode, by default half its range and far from the noise."""
    event = {"id": STATE, "size": 1, "kink": 1, "context": 0.125} | usual
    signals = per_episode({"fps": FPS}, *({"events": [event | change]} for change in events))
    return joint(*[state or {}] * len(events), **options) | {"episode_signals": signals}


def arm_moving(*spans, rows=LENGTH, speed=1):
    """The view `episode_arms`, from the rows in which the arm moves in each episode. Its brisk speed is 1."""
    speeds = ({"speed": [speed if row in span else 0 for row in range(rows)]} for span in spans)
    return per_episode({"arm": "left", "rows": rows, "fps": FPS, "brisk_speed": 1}, *speeds)
