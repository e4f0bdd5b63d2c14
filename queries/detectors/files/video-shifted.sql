/*
summary = "A shared video file is not as long as its episodes say, so they are out of step."
explanation = """
When a frame is lost or added inside a file, every episode from there on reads its neighbour's frames, without an
error. Two things show where the shift begins: episodes are encoded one by one and so start on keyframes, and
the picture cuts from one take to the next. Where neither tells, each episode of a file that is a few frames
short may be affected, and gets review.

A file that is much shorter was cut off, and only the episodes past its end are reported, by frames-missing.
"""
remedy = "Exclude the episodes from the shift on, or rebuild the file from its sources."
needs = "container"
is_essential = true

[settings]
max_lost_frames = { default = 3, help = "A file that is short by more, with no sign in its keyframes, was cut off." }
*/
with files as (
    select
        dataset,
        path,
        any_value(keyframes) as keyframes,
        any_value(last_frame_s + usual_step_s) as file_end_s,
        max(to_s) as described_s,
        round((file_end_s - described_s) * any_value(fps))::bigint as shift
    from clips
    join (select dataset, path, keyframes, usual_step_s from video_files where stored_frames = indexed_frames) using (dataset, path)
    join (select dataset, path, max(last_s) as last_frame_s from frame_runs group by dataset, path) using (dataset, path)
    semi join (select dataset from declared_datasets where is_v3) using (dataset)
    anti join (select dataset from episodes where not is_listed) using (dataset)
    where abs(to_s) < 1e9
    group by dataset, path
    having shift <> 0
),

starts as (
    select
        clips.dataset,
        clips.path,
        episode_index,
        camera,
        clip_id,
        length,
        from_s,
        shift,
        file_end_s,
        described_s,
        list_transform([first_position, first_position + shift], lambda place: len(list_filter(
            keyframes, lambda run: place between run.first and run.first + run.step * (run.count - 1) and (place - run.first) % greatest(run.step, 1) = 0
        )) > 0) as is_keyframe,
        first_position % greatest(list_max(list_transform(keyframes, lambda run: run.step)), 1) <> 0 as is_off_beat,
        lead(from_s, 1, 'infinity') over (partition by clips.dataset, clips.path order by from_s) as next_from_s
    from clips
    join files using (dataset, path)
    where first_position is not null
),

evidence as (
    select
        dataset,
        path,
        min(from_s) filter (not is_keyframe[1]) as first_misplaced_s,
        -- A keyframe off the encoder's beat was forced by an episode's start, which is then in its place.
        coalesce(max(from_s) filter (is_keyframe[1] and is_off_beat), 0) as last_proven_s
    from starts
    group by dataset, path
),

by_keyframes as (
    select dataset, path, any_value(first_misplaced_s) as misplaced_s
    from starts
    join evidence using (dataset, path)
    where from_s >= first_misplaced_s
    group by dataset, path
    having bool_and(is_keyframe[2])
),

cuts as (
    -- A shifted episode holds the cut between two takes: `shift` frames after its start, or before its end.
    select starts.dataset, path, if(shift < 0, next_from_s, from_s) as misplaced_s
    from frame_metrics
    join starts using (clip_id)
    where abs(shift) < length
    group by starts.dataset, path, clip_id, misplaced_s
    having max(mad) filter (frame_index = (length + shift) % length)
        > 1.5 * max(mad) filter (frame_index <> (length + shift) % length)
),

located as (
    select dataset, path, min(misplaced_s) as misplaced_s, true as is_located
    from (from by_keyframes union all from cuts)
    group by dataset, path
)

select
    dataset,
    episode_index,
    camera,
    path,
    if(is_located, 'located', 'suspected') as variant,
    if(is_located, 'incomplete', 'defect') as kind,
    if(is_located, 'high', 'medium') as severity,
    'misleads' as loader_effect,
    format('{} ends at {:.3f} s, and its episodes at {:.3f} s: {} by {} {}. ', path, file_end_s, described_s,
        if(shift < 0, 'short', 'over'), abs(shift), if(abs(shift) = 1, 'frame', 'frames'))
        || if(
            is_located,
            format('Every episode from {:.3f} s on is shifted.', misplaced_s),
            'Every episode from the lost frame on is shifted, and the file does not show where that is.'
        ) as message
from starts
join evidence using (dataset, path)
left join located using (dataset, path)
where case
    -- The episode before the first misplaced start is the one that lost the frame.
    when is_located then if(shift < 0, next_from_s, from_s) >= misplaced_s
    else -shift between 1 and video_shifted.max_lost_frames(dataset, camera) and from_s >= last_proven_s and isfinite(next_from_s)
end
