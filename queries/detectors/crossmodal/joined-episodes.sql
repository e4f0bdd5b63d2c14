/*
summary = "Several takes were probably saved as one episode."
explanation = """
Several joints and the picture leap at the same row, as they do when the robot and the scene are reset between
takes. Without video, it takes four joints.
"""
remedy = "Split the episode at the rows that are given, or exclude it."
needs = "signals"
explained_by = ["state-stuck", "stale-feed"]

[settings]
min_share = { default = 0.1, help = "Least step of a joint, as a share of its span in the episode." }
min_share_per_s = { default = 1.5, help = "Least speed of that step, in such spans a second." }
min_picture_factor = { default = 1.5, help = "The picture's change over that of the frames around." }
*/
with leaps as (
    select dataset, episode_index, row, count(*) as joints
    from signal_events
    where not is_spike and row > 1 and side = 'state' and role <> 'hand' and contrast >= 2 and episode_share >= joined_episodes.min_share(dataset)
        and episode_share * fps >= joined_episodes.min_share_per_s(dataset)
    group by dataset, episode_index, row
    having joints >= 2
),

pictures as (
    select
        dataset,
        episode_index,
        row,
        clip_id,
        max(block_mad) filter (abs(frame_index - row) <= 1) as at_row,
        max(block_mad) filter (abs(frame_index - row) > 1) as around
    from (select *, unnest(range(row - 4, row + 5)) as frame_index from leaps)
    join picture_frames using (dataset, episode_index, frame_index)
    group by dataset, episode_index, row, clip_id
),

cuts as (
    select dataset, episode_index, row, bool_or(at_row >= greatest(1, joined_episodes.min_picture_factor(dataset) * around)) as is_cut
    from pictures
    group by dataset, episode_index, row
)

select
    dataset,
    episode_index,
    'medium' as severity,
    row as start_frame,
    row + 1 as end_frame,
    format('{} joints {}leap at row {}.', joints, if(is_cut, 'and the picture ', ''), row) as message
from leaps
left join cuts using (dataset, episode_index, row)
where coalesce(is_cut, joints >= 4)
