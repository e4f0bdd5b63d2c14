"""The cheap measurements beside the seven metrics: from sampled rows, and from a thumbnail of block means."""

import numpy as np
from numba import int32, uint8, uint16
from numpy.typing import NDArray

from rayqc.measure.compiling import add, compiled, inlined, multiply, subtract
from rayqc.measure.frames.pixel_kernel import SPAN, Pixels

Thumbnail = NDArray[np.float32]
Values = NDArray[np.float64]

THUMBNAIL_BLOCKS = 1200
"""About this many, so 16 pixels square at 640x480: large enough to average codec noise away."""

_SAMPLED_ROWS = 80
_COLOUR_ROWS = 20
_REFERENCE_WIDTH = 640
# A change of fewer gray levels may be codec noise, and is no landmark.
_LANDMARK_CHANGE = 6
# A block holds an edge from a slope of 8 levels a block, which the sums below take fourfold.
_EDGE_SLOPE_SQUARED = (4 * 8) ** 2
_MOVED_CHANGE = 3
# A lesser rise may be the sensor's grain.
_EDGE_RISE = 24


@inlined
def _largest_difference(first: Pixels, second: Pixels) -> int:
    largest = uint8(0)
    for x in range(len(first)):
        largest = max(largest, subtract(max(first[x], second[x]), min(first[x], second[x])))
    return largest


@inlined
def _rises(first: Pixels, before: Pixels, after: Pixels, last: Pixels) -> tuple[np.float32, np.float32]:
    """Over the edges from `last` to `first`: the fourth powers of their rise in the middle, and of all of it."""
    near = far = np.float32(0)
    for x in range(len(last)):
        middle = np.float32(subtract(int32(after[x]), before[x])) ** 2
        whole = np.float32(subtract(int32(last[x]), first[x])) ** 2
        is_edge = np.float32(whole > np.float32(_EDGE_RISE**2))
        near, far = near + is_edge * middle * middle, far + is_edge * whole * whole
    return near, far


@inlined
def _edges(gray: Pixels, out: Values) -> None:
    """How much of the edges' rise over seven pixels happens within one, at 640 wide.

    Fourth powers weigh the strong edges, so that a plain scene is as sharp as a busy one. Motion blurs one direction
    only, so the sharper one counts.
    """
    height, width = gray.shape[0], gray.shape[1] - 2
    near, side = max(1, round(width / _REFERENCE_WIDTH)), max(2, round(3 * width / _REFERENCE_WIDTH))
    far = near + 2 * side
    near_x = far_x = near_y = far_y = np.float32(0)
    strongest = uint8(0)
    # Codecs leave steps between their blocks, which lie on even rows; an odd stride meets few of them.
    for y in range(0, height - far if width > far else 0, height // _SAMPLED_ROWS | 1):
        row, below = gray[y, 1 : width + 1], gray[y + far, 1 : width + 1]
        across = _rises(row, row[side:], row[side + near :], row[far:])
        down = _rises(row, gray[y + side, 1:], gray[y + side + near, 1:], below)
        near_x, far_x, near_y, far_y = near_x + across[0], far_x + across[1], near_y + down[0], far_y + down[1]
        strongest = max(strongest, _largest_difference(row[far:], row), _largest_difference(row, below))
    # A direction with under half the other's rise shows mostly noise, which looks sharp.
    least = max(far_x / 2**4, far_y / 2**4, np.float32(1))
    out[0], out[1] = max(near_x / max(far_x, least), near_y / max(far_y, least)) ** 0.25, strongest


@inlined
def _seam(gray: Pixels) -> float:
    """The largest change from a row to the next, over those just above and below. No lens draws so sharp a line."""
    width = gray.shape[1] - 2
    largest = above = middle = 0.0
    for y in range(len(gray) - 1):
        total = 0
        for start in range(0, width, SPAN):
            row, below, part = gray[y, start + 1 : min(start + SPAN, width) + 1], gray[y + 1, start + 1 :], uint16(0)
            for x in range(len(row)):
                part = add(part, min(subtract(max(row[x], below[x]), min(row[x], below[x])), uint8(_EDGE_RISE)))
            total += part
        if y > 1:
            largest = max(largest, middle / (max(above, total / width) + 1))
        above, middle = middle, total / width
    return largest


@inlined
def _colour(blue: Pixels, green: Pixels, red: Pixels, stride: int, width: int, height: int, out: Values) -> None:
    """Where red exceeds blue, in terms that turn into their opposites when the two are exchanged."""
    step = max(1, height // _COLOUR_ROWS)
    warm = cool = excess = light = lights = by_light = hue = hues = by_hue = pixels = np.float32(0)
    for y in range(step // 2, height, step):
        blues, greens, reds = blue[y * stride : y * stride + width], green[y * stride :], red[y * stride :]
        for x in range(len(blues)):
            b, g, r = np.float32(blues[x]), np.float32(greens[x]), np.float32(reds[x])
            redder, lighter, greener = r - b, g - np.float32(128), g + g - r - b
            squared = redder * redder
            warm, cool = warm + (squared if r > b else np.float32(0)), cool + (np.float32(0) if r > b else squared)
            excess, light, hue = excess + redder, light + lighter, hue + greener
            lights, by_light = lights + lighter * lighter, by_light + lighter * redder
            hues, by_hue = hues + greener * greener, by_hue + greener * redder
        pixels += np.float32(width)
    out[0], out[1] = np.sqrt(warm / pixels), np.sqrt(cool / pixels)
    out[2] = _slope(excess / pixels, light / pixels, lights / pixels, by_light / pixels)
    out[3] = _slope(excess / pixels, hue / pixels, hues / pixels, by_hue / pixels)


@inlined
def _slope(mean: float, other_mean: float, other_square: float, product: float) -> float:
    """How far one value rises with a standard deviation of another."""
    return float((product - mean * other_mean) / np.sqrt(max(other_square - other_mean**2, 1)))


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
    """One Lucas-Kanade step: the picture's move in widths, and the share of the change that this explains.

    Last comes the share of the blocks with an edge that changed.
    """
    xx = xy = yy = xt = yt = tt = edges = moved = np.float32(0)
    for y in range(1, now.shape[0] - 1):
        for x in range(now.shape[1] - 2):
            gx = now[y, x + 2] - now[y, x] + before[y, x + 2] - before[y, x]
            gy = now[y + 1, x + 1] - now[y - 1, x + 1] + before[y + 1, x + 1] - before[y - 1, x + 1]
            change = now[y, x + 1] - before[y, x + 1]
            xx, xy, yy = xx + gx * gx, xy + gx * gy, yy + gy * gy
            xt, yt, tt = xt + gx * change, yt + gy * change, tt + change * change
            is_edge = np.float32(gx * gx + gy * gy >= np.float32(_EDGE_SLOPE_SQUARED))
            edges, moved = edges + is_edge, moved + is_edge * np.float32(abs(change) >= np.float32(_MOVED_CHANGE))
    determinant = np.float64(xx) * yy - np.float64(xy) * xy + 1e-3 * (np.float64(xx) + yy) ** 2 + 1e-9
    move_x = (np.float64(xy) * yt - np.float64(yy) * xt) / determinant
    move_y = (np.float64(xy) * xt - np.float64(xx) * yt) / determinant
    out[0], out[1] = 4 * move_x / now.shape[1], 4 * move_y / now.shape[1]
    out[2] = -(move_x * xt + move_y * yt) / (tt + 1e-9)
    out[3] = moved / max(edges, np.float32(1))


@compiled
def measure_scene(
    blue: Pixels,
    green: Pixels,
    red: Pixels,
    stride: int,
    gray: Pixels,
    columns: NDArray[np.uint16],
    thumbnail: Thumbnail,
    out: Values,
) -> None:
    """Fills `thumbnail`, and writes what needs no other frame: `edge_sharpness` to `warmth_by_hue`, and `seam`."""
    _edges(gray, out)
    _colour(blue, green, red, stride, len(columns), len(gray), out[2:])
    _shrink(gray, columns, thumbnail)
    out[14] = _seam(gray)


@compiled
def measure_thumbnails(thumbnails: NDArray[np.float32], blocks: NDArray[np.float32], turn: int, out: Values) -> None:
    """Writes the rest of `edge_sharpness` to `fingerprint` of the frame table, in its order.

    `thumbnails` holds the last three, of which this frame's is number `turn`. `blocks` is the same memory, flat.
    """
    previous = (turn + 2) % 3
    _levels(blocks[turn], out[6:])
    out[8], out[9], landmarks = _change(blocks[turn], blocks[previous])
    _shift(thumbnails[turn], thumbnails[previous], out[10:])
    out[15], largest, earlier_landmarks = _change(blocks[turn], blocks[(turn + 1) % 3])
    # Where the picture changes most survives re-encoding, and differs between takes of one scene.
    mixed = (landmarks << 24 | earlier_landmarks) * 0x2545F4914F6CDD1D
    out[16] = (mixed >> 16) & 0xFFFFFFFFFFFF if min(out[9], largest) >= _LANDMARK_CHANGE else np.nan
