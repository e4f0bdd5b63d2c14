-- One row per dataset, as its metadata declares it. Key: dataset.
create table declared_datasets as
select
    declared.name as dataset,
    declared.source,
    declared.version,
    declared.fps,
    declared.robot_type,
    declared.total_episodes,
    declared.total_frames,
    declared.total_tasks,
    declared.total_videos
from stored_catalog
