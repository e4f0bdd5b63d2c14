/*
summary = "Rows have no frame."
explanation = """
The video covers fewer rows than the episode has: it was cut short, dropped frames, or is damaged so that
they do not decode. Any shortfall counts. In a shared file the official loader would borrow the next
episode's frames without a word. Under --no-video the container's index decides.
"""
remedy = "Copy the file again if it was cut in transfer. Otherwise exclude the episode."
needs = "container"
covers_episode = true
explained_by = ["video-shifted"]
is_essential = true
*/
with short as (
    select
        clips.* exclude (length),
        coalesce(covered_rows, indexed_frames) as frames,
        -- Rows that do not exist need no frame; row-count reports those.
        least(clips.length, episode_rows.rows) as length
    from clips
    left join episode_rows using (dataset, episode_index)
    where clips.state in ('measured', 'screened', 'unmeasured')
        and (frames < least(clips.length, episode_rows.rows) or (frames = 0 and clips.length is null))
),

neighbours as (
    select
        clip_id,
        frame_index,
        lag(frame_index, 1, -1) over (partition by clip_id order by frame_index) as previous_index
    from picture_frames
    semi join short using (clip_id)
),

holes as (
    select
        clip_id,
        min(previous_index + 1) filter (frame_index > previous_index + 1) as first_hole,
        max(frame_index) filter (frame_index > previous_index + 1) as end_of_holes,
        max(frame_index) + 1 as end_of_frames
    from neighbours
    group by clip_id
)

select
    dataset,
    episode_index,
    camera,
    path,
    case when is_cut_short then 'cut short' when error is not null or indexed_frames >= length then 'damaged' else 'too few' end as variant,
    'incomplete' as kind,
    'high' as severity,
    if(state = 'measured', coalesce(first_hole, end_of_frames, 0), frames) as start_frame,
    if(state = 'measured' and end_of_frames = length, end_of_holes, length) as end_frame,
    length - frames as bad_frames,
    -- Only a file that ends early shows which frames are lost.
    if(variant = 'cut short' and state = 'measured', 'cut', null) as treatment,
    if(variant = 'too few', 'misleads', 'stops') as loader_effect,
    format('{} has frames for {} of {} rows', path, frames, coalesce(length::varchar, 'its')) || case variant
        when 'cut short' then format('; the file ends early, at {} bytes.', size_bytes)
        when 'damaged' then format('; the others do not decode{}.', coalesce(': ' || error, ''))
        else '.'
    end || coalesce(' ' || consequence, '') as message
from short
left join holes using (clip_id)
left join (select dataset, episode_index, camera, consequence from episode_lookups) using (dataset, episode_index, camera)
