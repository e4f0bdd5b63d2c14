"""The seven metrics in one pass over a frame, a row at a time so that the rows stay in cache.

Each inner loop works in the narrowest type that holds its values, which is what lets LLVM vectorise
it well. Sums are narrow within a span of a row, and 64-bit across spans.
"""

import numpy as np
from numba import int16, int32, uint8, uint16
from numpy.typing import NDArray

from rayqc.measure.compiling import add, compiled, inlined, multiply, subtract

Pixels = NDArray[np.uint8]
Derivatives = NDArray[np.int16]

SPAN = 2048
"""A derivative's square is at most 1020^2, so this many fit in a signed 32-bit sum."""
_SHORT_SPAN = 256
"""This many levels fit in an unsigned 16-bit sum."""


@inlined
def _gray(b: uint16, g: uint16, r: uint16) -> uint16:
    """OpenCV's (3735 b + 19235 g + 9798 r + 16384) >> 15, exactly. Each weight is split in two, to fit 16 bits."""
    high = add(add(multiply(b, 14), multiply(g, 75)), multiply(r, 38))
    low = add(add(multiply(b, 151), multiply(g, 35)), multiply(r, 70))
    return uint16(add(add(high, uint16(low >> 8)), 64) >> 7)


@inlined
def _convert(
    blue: Pixels, green: Pixels, red: Pixels, gray: Pixels, black_level: int, bright_level: int
) -> tuple[int, int]:
    black, bright = uint16(0), uint16(0)
    for x in range(len(gray)):
        b, g, r = uint16(blue[x]), uint16(green[x]), uint16(red[x])
        largest = int16(max(b, g, r))
        black = add(black, largest < int16(black_level))
        bright = add(bright, largest > int16(bright_level))
        gray[x] = uint8(_gray(b, g, r))
    return black, bright


@inlined
def _compare(gray: Pixels, previous: Pixels, change_level: int) -> tuple[int, int, int]:
    total = difference = changed = 0
    for start in range(0, len(gray), _SHORT_SPAN):
        now, before = gray[start : start + _SHORT_SPAN], previous[start:]
        levels, steps, moved = uint16(0), uint16(0), uint16(0)
        for x in range(len(now)):
            step = abs(subtract(int16(now[x]), before[x]))
            levels, steps, moved = add(levels, now[x]), add(steps, step), add(moved, step > int16(change_level))
        total, difference, changed = total + levels, difference + steps, changed + moved
    return total, difference, changed


@inlined
def _differentiate(
    above: Pixels, row: Pixels, below: Pixels, laplacian: Derivatives, gx: Derivatives, gy: Derivatives
) -> None:
    for x in range(len(laplacian)):
        left, middle, right = int16(row[x]), int16(row[x + 1]), int16(row[x + 2])
        up, down = int16(above[x + 1]), int16(below[x + 1])
        falling = subtract(int16(below[x + 2]), above[x])
        rising = subtract(int16(above[x + 2]), below[x])
        laplacian[x] = subtract(add(add(left, right), add(up, down)), multiply(middle, 4))
        gx[x] = add(add(falling, rising), multiply(subtract(right, left), 2))
        gy[x] = add(subtract(falling, rising), multiply(subtract(down, up), 2))


@inlined
def _sum_of_squares(values: Derivatives) -> int:
    total = int32(0)
    for x in range(len(values)):
        total = add(total, multiply(int32(values[x]), values[x]))
    return total


@inlined
def _sum_of_laplacian(gray: Pixels, width: int) -> int:
    """Second differences cancel in a sum, all but those across the reflected borders."""
    height, total = len(gray), 0
    for y in range(height):
        total += int32(gray[y, 0]) - gray[y, 1] + gray[y, width + 1] - gray[y, width]
    for x in range(1, width + 1):
        total += int32(gray[min(1, height - 1), x]) - gray[0, x] + gray[max(height - 2, 0), x] - gray[height - 1, x]
    return total


@compiled
def measure_pixels(
    blue: Pixels,
    green: Pixels,
    red: Pixels,
    stride: int,
    gray: Pixels,
    previous: Pixels,
    scratch: Derivatives,
    black_level: int,
    bright_level: int,
    change_level: int,
    out: NDArray[np.float64],
) -> None:
    """Fills `gray` and writes the metrics to `out[:7]`.

    The colour planes are flat, `stride` bytes a row. `gray` and `previous` hold a row's pixels from
    column 1, between the two reflected border pixels. `scratch` is 3 by SPAN.
    """
    height, width = gray.shape[0], gray.shape[1] - 2
    black = bright = total = difference = changed = laplacian_squares = sobel_squares = 0
    for y in range(height + 1):
        if y < height:
            for x in range(0, width, SPAN):
                start = y * stride + x
                span = gray[y, x + 1 : min(x + SPAN, width) + 1]
                dark, light = _convert(blue[start:], green[start:], red[start:], span, black_level, bright_level)
                level, step, moved = _compare(span, previous[y, x + 1 :], change_level)
                black, bright = black + dark, bright + light
                total, difference, changed = total + level, difference + step, changed + moved
            gray[y, 0] = gray[y, min(2, width)]
            gray[y, width + 1] = gray[y, max(width - 1, 1)]
        if y > 0:
            above = y - 2 if y > 1 else min(1, height - 1)
            below = y if y < height else max(height - 2, 0)
            for x in range(0, width, SPAN):
                count = min(SPAN, width - x)
                laplacian, gx, gy = scratch[0, :count], scratch[1, :count], scratch[2, :count]
                _differentiate(gray[above, x:], gray[y - 1, x:], gray[below, x:], laplacian, gx, gy)
                laplacian_squares += _sum_of_squares(laplacian)
                sobel_squares += _sum_of_squares(gx) + _sum_of_squares(gy)

    pixels = height * width
    out[0] = total / pixels
    out[1] = black / pixels
    out[2] = bright / pixels
    out[3] = laplacian_squares / pixels - (_sum_of_laplacian(gray, width) / pixels) ** 2
    out[4] = sobel_squares / pixels
    out[5] = difference / pixels
    out[6] = changed / pixels


@compiled
def are_equal(first: Pixels, second: Pixels) -> bool:
    """Stops at the first span that differs."""
    for start in range(0, len(first), SPAN):
        span, other, differing = first[start : start + SPAN], second[start:], uint8(0)
        for x in range(len(span)):
            differing = uint8(differing | (span[x] ^ other[x]))
        if differing:
            return False
    return True
