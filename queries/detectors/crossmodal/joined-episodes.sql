/*
summary = "Several takes were probably saved as one episode."
explanation = """
Several joints and the picture leap at the same row, as they do when the robot and the scene are reset between
takes. Without video, it takes more joints. Beside one such cut, another needs only small, sharp steps of many joints.
"""
remedy = "Split the episode at the rows that are given, or exclude it."
needs = "signals"
explained_by = ["state-stuck", "stale-feed"]

[settings]
min_share = { default = 0.1, help = "Least step of a joint, as a share of its span in the episode." }
min_feature_share = { default = 0.04, help = "The same, as a share of the range of the feature's busier dimensions." }
min_contrast = { default = 2, help = "How much sharper than the rows around it must be." }
min_picture_factor = { default = 1.5, help = "The picture's change over that of the frames around." }
context_frames = { default = 4, help = "How many frames those are, on each side." }
min_joints_alone = { default = 4, help = "Joints that must leap where there is no video." }
*/
with leaps as (
    select
        dataset, episode_index, row,
        count(*) filter (
            episode_share >= joined_episodes.min_share(dataset) and is_too_fast and abs(size) >= joined_episodes.min_feature_share(dataset) * feature_range
        ) as joints,
        count(*) filter (contrast >= signal_events.sure_contrast(dataset)) as kinks
    from signal_events
    where not is_spike and row > 1 and side = 'state' and role <> 'hand' and contrast >= joined_episodes.min_contrast(dataset)
    group by dataset, episode_index, row
    having joints >= 2 or kinks >= joined_episodes.min_joints_alone(dataset)
    qualify max(joints) over (partition by dataset, episode_index) >= 2
),

pictures as (
    select
        dataset,
        episode_index,
        row,
        clip_id,
        max(block_mad) filter (abs(frame_index - row) <= 1) as at_row,
        max(block_mad) filter (abs(frame_index - row) > 1) as around
    from (select *, unnest(range(row - joined_episodes.context_frames(dataset)::int, row + joined_episodes.context_frames(dataset)::int + 1)) as frame_index from leaps)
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
    format('{} joints {}leap at row {}.', if(joints >= 2, joints, kinks), if(is_cut, 'and the picture ', ''), row) as message
from leaps
left join cuts using (dataset, episode_index, row)
where coalesce(is_cut, joints >= joined_episodes.min_joints_alone(dataset))
qualify max(joints) over (partition by dataset, episode_index) >= 2
