"""Decides, from the judgement alone, what an exported dataset holds."""

import logging
from collections.abc import Sequence

from rayqc.datasets.model import LOOSE, Source
from rayqc.errors import RayqcError
from rayqc.extras.installed import require
from rayqc.extras.kinematics.poses import oriented_poses
from rayqc.judging.session import Session
from rayqc.outputs.export.dataset.account import account_of
from rayqc.outputs.export.dataset.columns import plan_columns
from rayqc.outputs.export.dataset.copies import copy_groups, leave_out_copies
from rayqc.outputs.export.dataset.cutting import cut_takes
from rayqc.outputs.export.dataset.merging import joint_orders, refuse_unlike
from rayqc.outputs.export.dataset.options import Options
from rayqc.outputs.export.dataset.origin import Origin
from rayqc.outputs.export.dataset.pieces import numbered_pieces
from rayqc.outputs.export.dataset.provenance import dataset_id
from rayqc.outputs.export.dataset.resampling import Meaning
from rayqc.outputs.export.dataset.row_files import Conversion, Turn
from rayqc.outputs.export.dataset.splits import in_split_order, set_aside, split_ranges, take_over_splits
from rayqc.outputs.export.dataset.statistics import relative_actions
from rayqc.outputs.export.dataset.takes import Take, read_takes
from rayqc.outputs.export.dataset.tasks import Tasks

_log = logging.getLogger("rayqc")

_MEANINGS = """
    select
        own.feature, own.index, own.is_discrete, own.kind,
        driven.feature as driven_feature, driven.index as driven_index
    from signal_contract as own
    left join contract as driven on own.dataset = driven.dataset and own.drives = driven.dimension
    where own.dataset = ?
"""
_FLAGGED_DATASETS = "select distinct rule from findings where episode_index is null and treatment = 'none' order by 1"


class Plan:
    def __init__(self, session: Session, sources: Sequence[Source], options: Options, strict: bool) -> None:
        """`session` has the table `selection`, and is not needed afterwards."""
        self.origins = {source.dataset.name: _origin(session, source) for source in sources}
        origins = list(self.origins.values())
        self.first = origins[0]
        """Its features and its order of joints are the export's."""
        refuse_unlike(session, origins)
        orders = {origin.name: joint_orders(self.first, origin) for origin in origins}

        self.takes = read_takes(session, self.origins, options, strict)
        self.kept = self._choose(session, options)
        self.pieces = list(numbered_pieces(self.kept))
        self.columns = plan_columns(session, origins, self.kept)
        self.tasks = Tasks(origins, self.kept)
        self.rows_in_file = {
            (row["dataset"], row["path"]): row["rows"]
            for row in session.rows("select dataset, path, rows from data_files")
        }
        flagged = [row["rule"] for row in session.rows(_FLAGGED_DATASETS)]
        self.account = account_of(list(self.takes.values()), self.pieces, flagged, split_ranges(self.kept))

        lengths = [piece.length for piece in self.pieces]
        relative = relative_actions(session, self.first, max(lengths))
        is_resampled = any(piece.positions for piece in self.pieces)
        self.conversions = {
            origin.name: Conversion(
                dataset_id(origin.source),
                self.tasks.places[origin.name],
                sorted(origin.task_columns),
                orders[origin.name],
                [Meaning(**row) for row in session.rows(_MEANINGS, [origin.name])] if is_resampled else [],
                _turning(session, origin),
                relative,
                sum(lengths),
            )
            for origin in origins
        }

    def _choose(self, session: Session, options: Options) -> list[Take]:
        """The episodes of which anything is exported, in the export's order."""
        cut_takes(session, [take for take in self.takes.values() if take.left_out_for is None], options)
        if len(self.origins) > 1:
            leave_out_copies(session, self.takes)
        kept = [take for take in self.takes.values() if take.spans]
        if not kept:
            causes = dict.fromkeys(take.left_out_for or "" for take in self.takes.values())
            raise RayqcError(
                f"No episode of {', '.join(self.origins)} is kept, so there is nothing to export. "
                f"Causes: {', '.join(causes) or 'it has none'}. See --salvage, --whole and --repair."
            )
        for name, origin in self.origins.items():
            take_over_splits(name, origin.info.get("splits"), [take for take in kept if take.dataset == name])
        if options.validation:
            set_aside(copy_groups(session, self.takes, with_waived=True), options.validation)
        return in_split_order(kept, is_validation_last=bool(options.validation))

    @property
    def keeps_numbers(self) -> bool:
        """Whether every episode and frame number of the one source still means the same row."""
        return (
            len(self.origins) == 1
            and len(self.pieces) == len(self.takes)
            and all(piece.has_source_rows and piece.episode_index == piece.source_episode for piece in self.pieces)
        )


def _origin(session: Session, source: Source) -> Origin:
    name = source.dataset.name
    if source.dataset.version == LOOSE:
        raise RayqcError(f"{name} is videos without LeRobot metadata, and no dataset can be made of it.")
    rows = session.rows("select camera from cameras where not is_selected and dataset = ? order by camera", [name])
    for row in rows:
        _log.warning("%s is ignored by the configuration, and left out.", row["camera"])
    return Origin(source, {row["camera"] for row in rows})


def _turning(session: Session, origin: Origin) -> Turn | None:
    orientation = session.configs[origin.name].section("orientation", origin.name)
    if not orientation or not orientation.turn:
        return None
    require("kinematics", "orientation.turn", ("scipy",))
    poses = oriented_poses(origin.dataset, orientation)
    _log.warning("Turned by %s degrees: %s.", orientation.turn, ", ".join(pose.selector for pose in poses))
    return Turn(poses, orientation.turn)
