-- One row per video file that is present, with what its container says. Key: dataset, path.
create table video_files as
select
    records.dataset,
    records.path,
    records.record_key,
    records.is_stored as is_indexed,
    records.error,
    records.failure,
    containers.size_bytes,
    containers.codec,
    containers.pixel_format,
    containers.width,
    containers.height,
    containers.tick_s,
    containers.average_fps,
    containers.base_fps,
    containers.usual_step_s,
    containers.declared_frames,
    containers.declared_duration_s,
    containers.indexed_frames,
    containers.stored_frames,
    containers.pts,
    containers.keyframes
from records
left join stored_containers as containers using (record_key)
where records.table_name = 'containers'
