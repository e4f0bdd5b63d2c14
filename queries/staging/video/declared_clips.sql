-- One row per episode and selected camera, with how far its measuring got. Key: dataset, episode_index, camera.
-- `is_outdated`: its frames are those measured with earlier settings, which stand in until it is measured again.
create table declared_clips as
with declared as (
    select
        declared.name as dataset,
        unnest(declared.clips, max_depth := 2)
    from stored_catalog
),

pieces as (
    select
        dataset,
        episode_index,
        camera,
        any_value(clip_id) as clip_id,
        bool_and(is_stored) as is_decoded,
        arg_min(error, record_key) as decode_error,
        min(failure) as failure
    from records
    where table_name = 'frames'
    group by dataset, episode_index, camera
)

select
    declared.dataset,
    declared.episode_index,
    declared.camera,
    coalesce(stand_ins.earlier_clip_id, pieces.clip_id) as clip_id,
    declared.path,
    declared.is_present,
    declared.length,
    declared.fps,
    declared.from_s,
    declared.to_s,
    declared.end_s,
    cameras.is_embedded,
    cameras.is_depth,
    stand_ins.clip_id is not null as is_outdated,
    is_outdated or coalesce(pieces.is_decoded, false) as is_decoded,
    pieces.decode_error,
    pieces.failure
from declared
join cameras using (dataset, camera)
left join pieces using (dataset, episode_index, camera)
left join stored_stand_ins as stand_ins using (clip_id)
where cameras.is_selected
