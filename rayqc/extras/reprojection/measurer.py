"""Measures how well the robot drawn from its joints covers the robot in the picture."""

from collections.abc import Iterator

import cv2
import numpy as np
import pyarrow as pa

from rayqc.datasets.video.clips import read_pictures
from rayqc.errors import BadFileError
from rayqc.extras.kinematics.transforms import Array, differences, from_placing, to_placing
from rayqc.extras.reprojection.body import Body
from rayqc.extras.reprojection.silhouette import Mask, Painter, overlap
from rayqc.extras.reprojection.table import Outline, OverlapRow, ReprojectionRecord
from rayqc.storage.location import Location
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import to_table

_SIDE = 320
# Past this overlap there is too little left for a better camera to gain.
_REFINED_BELOW = 0.9
# A sliver at the picture's edge overlaps by chance.
_LEAST_SHARE_IN_VIEW = 0.002


def measure_reprojection(file: FileReader, record: ReprojectionRecord) -> pa.Table:
    lens, clip = record.lens, record.clip
    pictures = read_pictures(file, clip, list(record.joints))
    if not pictures:
        return to_table(OverlapRow, [])
    height, width = next(iter(pictures.values())).shape[:2]
    scale = min(1, _SIDE / max(height, width))
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    fx, fy, cx, cy = lens.intrinsics
    matrix = np.array([[fx * scale, 0, (cx + 0.5) * scale - 0.5], [0, fy * scale, (cy + 0.5) * scale - 0.5], [0, 0, 1]])
    body = Body(record.chains, record.urdf_texts, lens.link)
    painter, camera = Painter(body.triangles, matrix, size), from_placing(lens.pose)
    posed = {row: body.vertices(record.joints[row]) for row in pictures}
    drawn = {row: painter.draw(vertices, camera) for row, vertices in posed.items()}
    masks = dict(_masks(record, pictures, drawn, matrix))
    overlaps = [overlap(drawn[row], mask) for row, mask in masks.items()]
    refined = camera
    if masks and np.median(overlaps) < _REFINED_BELOW:
        refined = painter.refine([posed[row] for row in masks], list(masks.values()), camera)
    move_m, turn = differences(camera, refined)
    rows = [
        OverlapRow(
            record.key, clip.episode_index, clip.camera, row, iou,
            overlap(painter.draw(posed[row], refined), mask), to_placing(refined),
            float(move_m), float(np.degrees(turn)),            _outlines(drawn[row]), _outlines(mask),
        )
        for (row, mask), iou in zip(masks.items(), overlaps, strict=True)
    ]  # fmt: skip
    return to_table(OverlapRow, rows)


def _masks(
    record: ReprojectionRecord, pictures: dict[int, np.ndarray], drawn: dict[int, Mask], matrix: Array
) -> Iterator[tuple[int, Mask]]:
    """The robot in each picture that shows it or should, as a camera without distortion would see it."""
    lens = record.lens
    for row, picture in pictures.items():
        size = drawn[row].shape[::-1]
        if lens.masks:
            mask = cv2.resize(
                _read_mask(lens.masks, record.mask_paths[row], picture), size, interpolation=cv2.INTER_AREA
            )
            mask = (cv2.undistort(mask, matrix, np.array(lens.distortion or [])) > 127).astype(np.uint8)
            if (mask | drawn[row]).mean() >= _LEAST_SHARE_IN_VIEW:
                yield row, mask
        elif lens.model and drawn[row].mean() >= _LEAST_SHARE_IN_VIEW:
            from rayqc.extras.reprojection.segmenter import segment

            fx, fy, cx, cy = lens.intrinsics
            whole = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
            yield row, segment(lens.model, cv2.undistort(picture, whole, np.array(lens.distortion or [])), drawn[row])


def _read_mask(folder: str, path: str, picture: np.ndarray) -> Mask:
    content = Location(folder).read(path)
    mask = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR) if content else None
    if mask is None:
        raise BadFileError(f"the mask {folder}/{path} is no picture")
    if abs(mask.shape[0] / mask.shape[1] * picture.shape[1] / picture.shape[0] - 1) > 0.02:
        raise BadFileError(f"the mask {folder}/{path} has not the shape of its frame")
    return mask.any(2).astype(np.uint8) * np.uint8(255)


def _outlines(mask: Mask) -> list[Outline]:
    """For the report, in shares of the picture's sides."""
    found = sorted(cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)[-4:]
    corners = [(cv2.approxPolyDP(contour, 1, True)[:, 0] + 0.5) / mask.shape[::-1] for contour in found]
    return [Outline(*points.T.tolist()) for points in corners]
