-- One row per clip that its screen does not clear, whether it has been decoded since or not. Key: clip_id.
create table suspect_clips as
with reasons as (
    select clip_id, frame_index, cue as reason from suspect_frames
    union all
    -- Samples give the tint roughly, so any lean towards its opposite counts.
    select clip_id, null, 'tint' from clip_tints where state = 'screened' and as_exchanged < as_recorded and as_recorded >= channel_swap.min_distance(dataset, camera)
    union all
    -- A wrist camera must show that it follows its arm, or a lag and crossed cameras could go unseen.
    select clip_id, null, 'motion not shown'
    from clips
    join camera_mounts using (dataset, camera)
    semi join (from camera_arm_motion where has_moved) using (dataset, episode_index, camera)
    anti join video_lags using (dataset, episode_index, camera)
    where state = 'screened' and arm is not null
    union all
    -- Any still picture is then a freeze, and no cue tells of those.
    select clip_id, null, 'plain freeze test' from clips where state = 'screened' and not still_spans.uses_evidence(dataset, camera)
)

select clip_id, first(reason order by frame_index, reason) as reason, min(frame_index) as frame_index
from reasons
group by clip_id
