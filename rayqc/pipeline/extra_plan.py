"""Plans the records of the extra checks, and completes those that must run with what takes work to find."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

import numpy as np

from rayqc.contract.geometry import Chain, Extras, InstructionSettings, Lens
from rayqc.datasets.model import Clip, Source
from rayqc.datasets.rows import read_episodes
from rayqc.errors import RayqcError
from rayqc.extras.installed import require
from rayqc.measure.records import InstructionRecord, KinematicsRecord, Record, ReprojectionRecord, key_of
from rayqc.measure.series import gather
from rayqc.pipeline.plan import file_cost_s, file_key, row_owners
from rayqc.storage.listing import FileInfo
from rayqc.storage.location import Location, is_url
from rayqc.storage.spreadsheet import read_text

_EPISODES_FITTED = 15
_LONGEST_TASK = 2000
_SECONDS_PER_MASK = {True: 0.05, False: 4.0}


def check_extras(extras: Extras, instruction: InstructionSettings | None) -> None:
    """Refuses, before any work, what could only fail in a worker."""
    if instruction:
        require("language", "[instruction]")
        from rayqc.extras.endpoint import api_key

        api_key(instruction)
    for lens in extras.lenses:
        require("vision", "[reprojection]", ("pinocchio", "scipy") if lens.masks else ())
    if extras.chains:
        require("kinematics", "[kinematics]")
        from rayqc.extras.robot import Arm

        for chain in extras.chains:
            Arm(chain, _urdf_texts([chain])[chain.urdf])
    for lens in extras.lenses:
        from rayqc.extras.body import Body

        Body(_seen_chains(extras, lens), _urdf_texts(extras.chains), lens.link)


def _urdf_texts(chains: Sequence[Chain]) -> dict[str, str]:
    if remote := next((chain.urdf for chain in chains if is_url(chain.urdf)), None):
        raise RayqcError(f"{remote} is a URL. Give the URDF as a local file.")
    return {chain.urdf: read_text(Path(chain.urdf)) for chain in chains}


def _seen_chains(extras: Extras, lens: Lens) -> list[Chain]:
    return [chain for arm in lens.arms for chain in extras.chains if chain.arm == arm]


def _identity(chain: Chain, texts: dict[str, str]) -> tuple[object, ...]:
    """Moving a URDF measures nothing again."""
    return chain.arm, texts[chain.urdf], chain.link, chain.joints, chain.pose, chain.reading


def _evenly(items: Sequence[int], count: int) -> list[int]:
    return sorted({items[(2 * place + 1) * len(items) // (2 * count)] for place in range(count)}) if items else []


def _fitted_episodes(source: Source) -> dict[int, str]:
    paths = {e.episode_index: e.data_path for e in source.dataset.episodes if e.data_path in source.files}
    return {number: paths[number] or "" for number in _evenly(list(paths), _EPISODES_FITTED)}


def plan_extras(source: Source, extras: Extras, instruction: InstructionSettings | None) -> Iterator[Record]:
    texts, owners = _urdf_texts(extras.chains), row_owners(source)
    fitted_on = [(number, source.files[path]) for number, path in _fitted_episodes(source).items()]
    identities = [key_of(_identity(chain, texts), fitted_on) for chain in extras.chains]
    for path in source.data_files:
        for chain, identity in zip(extras.chains, identities, strict=True):
            yield KinematicsRecord(
                "kinematics", file_key(source, "kinematics", path, owners.get(path), identity), path,
                source.files[path], 5 * file_cost_s(source, path), source.dataset.fps, owners.get(path),
                chain, texts[chain.urdf], chain.reading,
            )  # fmt: skip
    for lens in extras.lenses:
        yield from _reprojection_records(source, lens, _seen_chains(extras, lens), texts)
    if instruction and extras.instruction_camera:
        yield from _instruction_records(source, extras.instruction_camera, instruction)


def _clips(source: Source, camera: str) -> Iterator[tuple[Clip, str]]:
    clips = (clip for clip in source.dataset.clips if clip.camera == camera and clip.is_present and clip.length)
    return ((clip, clip.path) for clip in clips if clip.path)


def _mask_files(folder: str) -> dict[int, dict[int, tuple[str, FileInfo]]]:
    """By episode and frame, which are the last two numbers of a mask's path."""
    masks: dict[int, dict[int, tuple[str, FileInfo]]] = defaultdict(dict)
    for path, info in Location(folder).list_files().items():
        if PurePosixPath(path).suffix.lower() == ".png" and len(numbers := re.findall(r"\d{1,15}", path)) >= 2:
            masks[int(numbers[-2])][int(numbers[-1])] = (path, info)
    if not masks:
        raise RayqcError(f"{folder} holds no mask. Name each by its episode and frame, such as 3/000120.png.")
    return masks


def _reprojection_records(
    source: Source, lens: Lens, chains: list[Chain], texts: dict[str, str]
) -> Iterator[ReprojectionRecord]:
    masks = _mask_files(lens.masks) if lens.masks else None
    data_files = {e.episode_index: source.files.get(e.data_path or "") for e in source.dataset.episodes}
    optics = (lens.intrinsics, lens.distortion, lens.pose, lens.link, lens.model)
    identity = key_of(optics, [(_identity(chain, texts), chain.stand) for chain in chains])
    for clip, path in _clips(source, lens.camera):
        own = {} if masks is None else masks[clip.episode_index]
        every = range(clip.length or 0)
        if rows := _evenly(every if masks is None else sorted(row for row in own if row in every), lens.frames):
            used = {row: own[row] for row in rows if row in own}
            key = file_key(source, "overlaps", path, clip, data_files.get(clip.episode_index), identity, rows, used)
            yield ReprojectionRecord(
                "overlaps", key, path, source.files[path], len(rows) * _SECONDS_PER_MASK[bool(masks)], clip,
                lens, chains, texts, {row: {} for row in rows}, {row: name for row, (name, _) in used.items()},
            )  # fmt: skip


def _instruction_records(source: Source, camera: str, settings: InstructionSettings) -> Iterator[InstructionRecord]:
    tasks = {episode.episode_index: " Then: ".join(episode.tasks) for episode in source.dataset.episodes}
    for clip, path in _clips(source, camera):
        task = tasks.get(clip.episode_index, "")[:_LONGEST_TASK]
        if any(map(str.isalpha, task)):
            # The endpoint is no part of the key: a model gives the same answer wherever it is served.
            key = file_key(source, "answers", path, clip, task, settings.models, settings.frames, settings.clip_s)
            yield InstructionRecord(
                "answers", key, path, source.files[path], 1.0, clip, task, settings.models, settings.frames
            )


def complete_geometry(source: Source, records: Sequence[Record]) -> None:
    """Fits each arm once for the dataset, and looks up the joints of the frames that are to be drawn."""
    fits = {}
    for record in records:
        if isinstance(record, KinematicsRecord):
            if record.chain.arm not in fits:
                from rayqc.extras.kinematics import fit_dataset

                episodes = _fitted_episodes(source)
                tables = (rows for _, rows in read_episodes(source, episodes, dict.fromkeys(episodes.values())))
                fits[record.chain.arm] = fit_dataset(record.chain, record.urdf_text, tables)
            record.fitted, record.stated_error_m, record.fitted_error_m = fits[record.chain.arm]
    drawn = defaultdict(list)
    for record in records:
        if isinstance(record, ReprojectionRecord):
            drawn[record.clip.episode_index].append((record, record.joints))
            record.joints = {}
    for number, rows in read_episodes(source, drawn):
        for record, wanted in drawn[number]:
            series = {chain.arm: gather(rows, chain.joints).T for chain in record.chains}
            is_known = np.isfinite(np.hstack(list(series.values())).sum(1))
            record.joints = {
                row: {arm: values[row].tolist() for arm, values in series.items()}
                for row in wanted
                if row < len(rows) and is_known[row]
            }
