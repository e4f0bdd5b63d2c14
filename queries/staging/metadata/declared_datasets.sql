-- One row per dataset, as its metadata declares it. Key: dataset.
create table declared_datasets as
select
    declared.name as dataset,
    declared.source,
    declared.version,
    declared.version = 'v3.0' as is_v3,
    declared.version <> 'videos' as is_lerobot,
    declared.fps,
    declared.robot_type,
    declared.total_episodes,
    declared.total_frames,
    declared.total_tasks,
    declared.total_videos,
    declared.annotated_episodes
from stored_catalog
