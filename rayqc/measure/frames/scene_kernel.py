"""The cheap measurements beside the seven metrics: from sampled rows, and from a thumbnail of block means."""

import numpy as np
from numba import int16, int32, uint8
from numpy.typing import NDArray

from rayqc.measure.compiling import add, compiled, inlined, multiply, subtract
from rayqc.measure.frames.pixel_kernel import Pixels

Thumbnail = NDArray[np.float32]
Values = NDArray[np.float64]

THUMBNAIL_BLOCKS = 1200
"""About this many, so 16 pixels square at 640x480: large enough to average codec noise away."""

_SAMPLED_ROWS = 80
_REFERENCE_WIDTH = 640
# A change of fewer gray levels may be codec noise, and is no landmark.
_LANDMARK_CHANGE = 6


@inlined
def _largest_difference(first: Pixels, second: Pixels) -> int:
    largest = uint8(0)
    for x in range(len(first)):
        largest = max(largest, subtract(max(first[x], second[x]), min(first[x], second[x])))
    return largest


@inlined
def _edges(gray: Pixels, out: Values) -> None:
    """How much of the strongest edge's rise happens within one pixel, at 640 wide.

    That is near 1 in focus, however plain the scene. Motion blurs one direction only, so the sharper one counts.
    """
    height, width = gray.shape[0], gray.shape[1] - 2
    near = max(1, round(width / _REFERENCE_WIDTH))
    far = near + 2 * max(2, round(5 * width / _REFERENCE_WIDTH))
    near_x = far_x = near_y = far_y = uint8(0)
    # Codecs leave steps between their blocks, which lie on even rows; an odd stride meets few of them.
    for y in range(0, height - far if width > far else 0, height // _SAMPLED_ROWS | 1):
        row = gray[y, 1 : width + 1]
        near_x = max(near_x, _largest_difference(row[near:], row))
        far_x = max(far_x, _largest_difference(row[far:], row))
        near_y = max(near_y, _largest_difference(row, gray[y + near, 1:]))
        far_y = max(far_y, _largest_difference(row, gray[y + far, 1:]))
    out[1] = max(far_x, far_y)
    # A direction with hardly any edge shows only noise, which looks sharp.
    least = max(out[1] / 2, 1)
    out[0] = max(near_x / max(far_x, least), near_y / max(far_y, least))


@inlined
def _colour(blue: Pixels, red: Pixels, stride: int, width: int, height: int, out: Values) -> None:
    warm = cool = pixels = 0
    for y in range(0, height, max(1, 2 * height // _SAMPLED_ROWS)):
        blues, reds = blue[y * stride : y * stride + width], red[y * stride :]
        warm_row, cool_row = int32(0), int32(0)
        for x in range(len(blues)):
            lower = min(reds[x], blues[x])
            redder, bluer = int16(subtract(reds[x], lower)), int16(subtract(blues[x], lower))
            warm_row, cool_row = (
                add(warm_row, multiply(int32(redder), redder)),
                add(cool_row, multiply(int32(bluer), bluer)),
            )
        warm, cool, pixels = warm + warm_row, cool + cool_row, pixels + width
    out[0], out[1] = np.sqrt(warm / pixels), np.sqrt(cool / pixels)


@inlined
def _shrink(gray: Pixels, columns: NDArray[np.uint16], thumbnail: Thumbnail) -> None:
    rows, block_width = thumbnail.shape[0], len(columns) // thumbnail.shape[1]
    block_height = len(gray) // rows
    for row in range(rows):
        for x in range(len(columns)):
            columns[x] = 0
        for y in range(row * block_height, (row + 1) * block_height):
            pixels = gray[y, 1:]
            for x in range(len(columns)):
                columns[x] = add(columns[x], pixels[x])
        for column in range(thumbnail.shape[1]):
            block, total = columns[column * block_width : (column + 1) * block_width], int32(0)
            for x in range(len(block)):
                total = add(total, block[x])
            thumbnail[row, column] = total * (1 / (block_width * block_height))


@inlined
def _levels(blocks: Thumbnail, out: Values) -> None:
    total = squares = peak = np.float32(0)
    for place in range(len(blocks)):
        total, squares, peak = total + blocks[place], squares + blocks[place] * blocks[place], max(peak, blocks[place])
    out[0], out[1] = peak, np.sqrt(np.maximum(squares / len(blocks) - (total / len(blocks)) ** 2, 0))


@inlined
def _change(blocks: Thumbnail, earlier: Thumbnail) -> tuple[np.floating, float, int]:
    """The mean and the largest change of a block, and the places of the largest rise and fall as one number."""
    total, rise, fall = np.float32(0), int32(0), int32(0)
    for place in range(len(blocks)):
        change = blocks[place] - earlier[place]
        total += abs(change)
        # With the place in its low bits, a plain maximum finds both, and vectorises.
        packed = multiply(int32(change * np.float32(256)), 4096)
        rise, fall = max(rise, add(packed, place)), max(fall, subtract(int32(place), packed))
    return total / len(blocks), (max(rise, fall) >> 12) / 256, (rise & 4095) << 12 | fall & 4095


@inlined
def _shift(now: Thumbnail, before: Thumbnail, out: Values) -> None:
    """One Lucas-Kanade step: the picture's move in widths, and the share of the change that this explains."""
    xx = xy = yy = xt = yt = tt = np.float32(0)
    for y in range(1, now.shape[0] - 1):
        for x in range(now.shape[1] - 2):
            gx = now[y, x + 2] - now[y, x] + before[y, x + 2] - before[y, x]
            gy = now[y + 1, x + 1] - now[y - 1, x + 1] + before[y + 1, x + 1] - before[y - 1, x + 1]
            change = now[y, x + 1] - before[y, x + 1]
            xx, xy, yy = xx + gx * gx, xy + gx * gy, yy + gy * gy
            xt, yt, tt = xt + gx * change, yt + gy * change, tt + change * change
    determinant = np.float64(xx) * yy - np.float64(xy) * xy + 1e-3 * (np.float64(xx) + yy) ** 2 + 1e-9
    move_x = (np.float64(xy) * yt - np.float64(yy) * xt) / determinant
    move_y = (np.float64(xy) * xt - np.float64(xx) * yt) / determinant
    out[0], out[1] = 4 * move_x / now.shape[1], 4 * move_y / now.shape[1]
    out[2] = -(move_x * xt + move_y * yt) / (tt + 1e-9)


@compiled
def measure_scene(
    blue: Pixels,
    red: Pixels,
    stride: int,
    gray: Pixels,
    columns: NDArray[np.uint16],
    thumbnails: NDArray[np.float32],
    blocks: NDArray[np.float32],
    turn: int,
    out: Values,
) -> None:
    """Writes `edge_sharpness` to `fingerprint` of the frame table, in its order.

    `thumbnails` holds the last three, of which this frame's is number `turn`. `blocks` is the same memory, flat.
    """
    previous = (turn + 2) % 3
    _edges(gray, out)
    _colour(blue, red, stride, len(columns), len(gray), out[2:])
    _shrink(gray, columns, thumbnails[turn])
    _levels(blocks[turn], out[4:])
    out[6], out[7], landmarks = _change(blocks[turn], blocks[previous])
    _shift(thumbnails[turn], thumbnails[previous], out[8:])
    out[11], largest, earlier_landmarks = _change(blocks[turn], blocks[(turn + 1) % 3])
    # Where the picture changes most survives re-encoding, and differs between takes of one scene.
    mixed = (landmarks << 24 | earlier_landmarks) * 0x2545F4914F6CDD1D
    out[12] = (mixed >> 16) & 0xFFFFFFFFFFFF if min(out[7], largest) >= _LANDMARK_CHANGE else np.nan
