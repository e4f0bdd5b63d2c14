"""Reads the features of info.json, the slices of modality.json, and stored statistics."""

from typing import Any

from rayqc.datasets.lerobot.metadata import Metadata
from rayqc.datasets.model import Feature, Slice, Statistics
from rayqc.datasets.values import leaves, mapping, real, text, whole
from rayqc.storage.limits import MAX_VECTOR_WIDTH

INFO = "meta/info.json"
MODALITY = "meta/modality.json"
STATISTIC_NAMES = Statistics.__struct_fields__[1:]


def read_features(info: dict[str, Any], metadata: Metadata) -> list[Feature]:
    features = []
    for key, declared in mapping(info.get("features")).items():
        declared = mapping(declared)
        shape = [whole(size) for size in leaves(declared.get("shape"))]
        feature = Feature(
            key=text(key) or "",
            dtype=(text(declared.get("dtype")) or "").strip().lower(),
            shape=None if None in shape else [size for size in shape if size is not None],
            names=_names(declared.get("names")),
        )
        if feature.dtype != declared.get("dtype") or not isinstance(declared.get("shape"), list):
            metadata.note("feature", INFO, f"{feature.key} lacks a lower-case dtype or a list as its shape")
        if feature.is_camera:
            _describe_camera(feature, mapping(declared.get("info")) | mapping(declared.get("video_info")))
        features.append(feature)
    return features


def _names(declared: Any) -> list[str] | None:
    if isinstance(declared, dict) and declared and all(type(place) is int for place in declared.values()):
        declared = sorted(declared, key=declared.__getitem__)
    return [text(name) or "" for name in leaves(declared) if name is not None] or None


def _describe_camera(camera: Feature, details: dict[str, Any]) -> None:
    shape = camera.shape or []
    channels = 1 if len(shape) == 2 else None
    if len(shape) == 2:
        camera.height, camera.width = shape
    elif len(shape) == 3 and shape[0] <= 4 < shape[2]:
        channels, camera.height, camera.width = shape
    elif len(shape) == 3:
        camera.height, camera.width, channels = shape
    is_flagged = details.get("is_depth_map") is True or details.get("video.is_depth_map") is True
    camera.is_depth = is_flagged or (channels == 1 and (camera.dtype == "image" or "depth" in camera.key.lower()))
    camera.codec = text(details.get("video.codec"))
    camera.pixel_format = text(details.get("video.pix_fmt"))
    camera.fps = real(details.get("video.fps"))


def read_slices(metadata: Metadata) -> list[Slice]:
    if MODALITY not in metadata.files:
        return []
    modality = metadata.json(MODALITY)
    slices = []
    for role, default_feature in (("state", "observation.state"), ("action", "action")):
        for name, declared in mapping(modality.get(role)).items():
            declared = mapping(declared)
            start, end = whole(declared.get("start")), whole(declared.get("end"))
            if start is None or end is None or not 0 <= start < end <= MAX_VECTOR_WIDTH:
                metadata.note("slice", MODALITY, f"{role}.{text(name)} has no valid start and end")
                continue
            feature = text(declared.get("original_key")) or default_feature
            is_absolute = declared["absolute"] if isinstance(declared.get("absolute"), bool) else None
            slices.append(Slice(role, text(name) or "", feature, start, end, is_absolute))
    return slices


def parse_statistics(by_feature: Any) -> list[Statistics]:
    return [
        Statistics(
            text(feature) or "",
            *(
                None if stored.get(name) is None else [real(value) for value in leaves(stored[name])][:MAX_VECTOR_WIDTH]
                for name in STATISTIC_NAMES
            ),
        )
        for feature, stored in mapping(by_feature).items()
        if isinstance(stored, dict)
    ]
