"""Loops that hold an action against the state that it drives."""

import numpy as np
from numpy.typing import NDArray

from rayqc.measure.signals.shape_kernels import Series, compiled, helper, put

FIT_FIELDS = ("lag", "correlation", "opposite_correlation", "agreement", "moving_rows")
STALL_FIELDS = (
    "episode",
    "id",
    "row",
    "end_row",
    "value",
    "exit_step",
    "inner_position",
    "inner_rate",
    "whole_position",
    "whole_rate",
)
AS_POSITION, AS_RATE = 0, 1

# A direction means something only above this share of the fastest move.
_MOVING_SHARE = 0.15


@helper
def _dot(first: Series, second: Series) -> np.float32:
    total = np.float32(0)
    for row in range(len(first)):
        total += first[row] * second[row]
    return total


@helper
def _fit(command: Series, response: Series, curve: Series, fit: Series) -> None:
    """Correlates two velocities at each lag; a positive lag has the command first."""
    rows, reach = len(command), len(curve) // 2
    command_energy, response_energy = _dot(command, command), _dot(response, response)
    if not (command_energy > 0 and response_energy > 0):
        return
    best, worst = -2.0, 2.0
    lag = 0
    for shift in range(-min(reach, rows // 3), min(reach, rows // 3) + 1):
        ahead, behind = max(shift, 0), max(-shift, 0)
        # Only the rows that overlap count, but never so few that chance decides.
        command_left = (
            command_energy - _dot(command[:behind], command) - _dot(command[rows - ahead :], command[rows - ahead :])
        )
        response_left = (
            response_energy
            - _dot(response[:ahead], response)
            - _dot(response[rows - behind :], response[rows - behind :])
        )
        scale = np.sqrt(max(command_left, 0.5 * command_energy)) * np.sqrt(max(response_left, 0.5 * response_energy))
        correlation = _dot(command[behind : rows - ahead], response[ahead:]) / scale
        curve[reach + shift] = correlation
        worst = min(worst, correlation)
        if correlation > best:
            best, lag = correlation, shift

    fastest_command = fastest_response = np.float32(0)
    for row in range(rows):
        fastest_command, fastest_response = (
            max(fastest_command, abs(command[row])),
            max(fastest_response, abs(response[row])),
        )
    moving = agreeing = 0
    for row in range(max(-lag, 0), rows - max(lag, 0)):
        if (
            abs(command[row]) > _MOVING_SHARE * fastest_command
            and abs(response[row + lag]) > _MOVING_SHARE * fastest_response
        ):
            moving, agreeing = moving + 1, agreeing + ((command[row] > 0) == (response[row + lag] > 0))
    fit[0], fit[1], fit[2], fit[3], fit[4] = lag, best, worst, agreeing / moving if moving else np.nan, moving


@helper
def _spans(position: Series, rate: Series) -> tuple[float, float]:
    """How far an action asks to go, read as a position and as a rate."""
    low = high = position[0]
    reached = nearest = furthest = 0.0
    for row in range(len(position)):
        low, high = min(low, position[row]), max(high, position[row])
        reached += rate[row]
        nearest, furthest = min(nearest, reached), max(furthest, reached)
    return np.float64(high - low), furthest - nearest


@helper
def _find_stalls(
    state: Series,
    position: Series,
    rate: Series,
    least_rows: int,
    delay: int,
    owner: tuple[float, float],
    stalls: NDArray[np.float64],
    count: int,
) -> int:
    """Adds each run of one value in which the action moves, read either way. Returns the new count."""
    start = 0
    for row in range(1, len(state) + 1):
        if row < len(state) and state[row] == state[start]:
            continue
        if row - start >= least_rows:
            # Even the quickest state follows a few rows later, so what is commanded last does not count.
            heeded = max(start + 1, row - max(1, delay // 4))
            whole = _spans(position[start:heeded], rate[start:heeded])
            # A healthy state may trail or lead by `delay` rows, so the ends of the run prove nothing alone.
            middle = (start + row) // 2
            first, last = min(start + delay, middle), max(row - delay, middle + 1)
            inner = _spans(position[first:last], rate[first:last])
            exit_step = abs(np.float64(state[row] - state[start])) if row < len(state) else 0.0
            if max(whole[0], whole[1]) > 0:
                run = (np.float64(start), np.float64(row), np.float64(state[start]), exit_step)
                put(stalls, count, owner + run + inner + whole)
                count += 1
        start = row
    return count


@compiled
def compare(
    raw: NDArray[np.float32],
    median: NDArray[np.float32],
    trend: NDArray[np.float32],
    starts: NDArray[np.int64],
    pairs: NDArray[np.int64],
    least_stall_rows: int,
    delay: int,
    curves: NDArray[np.float32],
    fits: NDArray[np.float32],
    rate_spans: NDArray[np.float32],
    scratch: NDArray[np.float32],
    stalls: NDArray[np.float64],
) -> int:
    """A pair is an action's and a state's dimension. Results go by episode, pair, then AS_POSITION or AS_RATE.

    Returns how many stalls there are.
    """
    count = np.int64(0)
    for episode in range(len(starts) - 1):
        start, end = starts[episode], starts[episode + 1]
        response, moves, rates = scratch[0, : end - start], scratch[1, : end - start], scratch[2, : end - start]
        for pair in range(len(pairs)):
            action, state = pairs[pair, 0], pairs[pair, 1]
            origin = raw[action, start] if raw[action, start] == raw[action, start] else np.float32(0)
            for row in range(start, end):
                is_valid = raw[action, row] == raw[action, row] and raw[state, row] == raw[state, row]
                before = max(row - 1, start)
                response[row - start] = trend[state, row] - trend[state, before] if is_valid else 0
                moves[row - start] = trend[action, row] - trend[action, before] if is_valid else 0
                rates[row - start] = trend[action, row] + origin if is_valid else 0
            _fit(moves, response, curves[episode, pair, AS_POSITION], fits[episode, pair, AS_POSITION])
            _fit(rates, response, curves[episode, pair, AS_RATE], fits[episode, pair, AS_RATE])
            owner = (np.float64(episode), np.float64(action))
            count = _find_stalls(
                raw[state, start:end], median[action, start:end], rates, least_stall_rows, delay, owner, stalls, count
            )
            rate_spans[episode, pair] = _spans(moves, rates)[1]
    return int(count)
