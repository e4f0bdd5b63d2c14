"""The frame mask, and reading it for the dataset that it is used with."""

import os
from pathlib import Path

import duckdb
import pyarrow as pa

from rayqc.datasets.lerobot.reader import read_lerobot
from rayqc.errors import RayqcError
from rayqc.judging.relations import file_list, literal
from rayqc.judging.session import Session
from rayqc.lake.sources import catalogued_source
from rayqc.outputs.export.dataset.provenance import SOURCE_FRAMES, dataset_id
from rayqc.storage.location import Location

_THROUGH_SOURCES = """
    select rows.episode_index, rows.frame_index, mask.* exclude (dataset, dataset_id, episode_index, frame_index)
    from read_parquet({files}, union_by_name = true, hive_partitioning = false) as rows
    left join mask on mask.dataset_id = source_dataset_id
        and mask.episode_index = source_episode_index and mask.frame_index = source_frame_index
    qualify row_number() over (partition by rows.index order by mask.dataset = source_dataset desc) = 1
    order by rows.index
"""
_OWN = """
    select * exclude (dataset, dataset_id)
    from mask
    where dataset = (select min(dataset) from mask where dataset_id = ?)
    order by episode_index, frame_index
"""


def mask_query(session: Session) -> str:
    """`session` has the table `selection`."""
    lake = session.snapshot.lake
    ids = (f"when {literal(name)} then '{dataset_id(catalogued_source(lake, name))}'" for name in session.configs)
    return f"""
        select
            frame_mask.*,
            is_kept,
            is_kept and not is_bad and not is_idle as is_usable,
            case dataset when null then '' {" ".join(ids)} end as dataset_id
        from frame_mask
        join selection using (dataset, episode_index)
        order by dataset, episode_index, frame_index
    """


def mask_for(mask: str | os.PathLike[str], dataset: Location) -> pa.Table:
    path, source = Path(mask).absolute(), read_lerobot(dataset.name, dataset)
    sources = [name for name in source.files if name.startswith(f"{SOURCE_FRAMES}/")]
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        try:
            if not dataset.is_local:
                connection.register_filesystem(dataset.filesystem)
            connection.execute(f"create view mask as from {file_list(Location(path.parent), [path.name])[1:-1]}")
            table = connection.sql(_OWN, params=[dataset_id(source)]).to_arrow_table()
            if not len(table) and sources:
                table = connection.sql(_THROUGH_SOURCES.format(files=file_list(dataset, sources))).to_arrow_table()
        except duckdb.Error as error:
            raise RayqcError(f"{mask} cannot be read as a mask: {str(error).splitlines()[0]}") from error
    if not len(table) or table["is_usable"].null_count:
        raise RayqcError(
            f"{mask} is the mask of another dataset than {dataset}, and of none that it was exported from."
        )
    return table
