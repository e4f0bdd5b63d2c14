/*
summary = "The state stands still while its action moves."
explanation = """
A sensor that works does not repeat one value to the last bit while its joint is sent elsewhere. The action must move far,
or be far away throughout, or the state must catch up in one step. A joint that rests against its limit is not stuck,
unless for nearly all of the episode. Grippers and fingers, which objects block, are exempt. Where the dataset names
none, an arm's last joint may be one: it must then stand for nearly all of the episode, or catch up in a jump, which is only medium.
"""
remedy = "Exclude the episode, and check the robot's state feed."
needs = "pairs"

[settings]
min_duration_s = { default = 1, help = "Shortest fault." }
min_commanded_share = { default = 0.25, help = "How far the action must move, as a share of its range." }
min_catch_up_share = { default = 0.04, help = "The same, when the state then steps at least as far at once." }
min_caught_up_share = { default = 0.3, max = 1, help = "How much of the commanded move that step must make up." }
max_limit_share = { default = 0.02, help = "A joint is at its limit within this share of its range." }
max_resting_share = { default = 0.9, max = 1, help = "Share of the episode for which it may rest there." }
*/
with distances as (
    -- How far each state is from its action, where most of the robot's joints read what they are commanded.
    select dataset, episode_index, action.id, abs(asked.q50 - read.q50) / nullif(feature_range, 0) as distance_share
    from dimension_shapes as asked
    join dimension_ranges as action using (dataset, id)
    join (select dataset, episode_index, id as drives, q50 from dimension_shapes) as read using (dataset, episode_index, drives)
    where role = 'joint'
    qualify median(distance_share) over (partition by dataset, episode_index) < state_stuck.min_catch_up_share(dataset)
),

stalls as (
    select
        stalls.*, is_rate, action.drives, state.may_grip, state.dimension,
        if(is_rate, inner_rate * rate_gain / state.scale, inner_position / action.scale) as inner_share,
        if(is_rate, whole_rate * rate_gain / state.scale, whole_position / action.scale) as commanded_share,
        abs(exit_step) / state.scale as exit_share,
        least(value - state.low, state.high - value) <= state_stuck.max_limit_share(stalls.dataset) * state.range as is_at_limit,
        (end_row - row) / fps as duration_s,
        end_row - row >= state_stuck.max_resting_share(stalls.dataset) * rows as is_whole
    from (from state_stalls where (end_row - row) / fps >= state_stuck.min_duration_s(dataset)) as stalls
    join dimension_ranges as action using (dataset, id)
    join action_kinds using (dataset, id)
    join dimension_ranges as state on action.dataset = state.dataset and action.drives = state.id
    where state.role in ('joint', 'pose') and is_trusted and (is_rate or not action.is_discrete)
        -- One joint that never moves in the whole dataset is a `dead-dimension`.
        and (state.largest_span > 0 or state.feature_range = 0)
)

select
    dataset,
    episode_index,
    dimension,
    if(is_whole or not may_grip, 'high', 'medium') as severity,
    row as start_frame,
    end_row as end_frame,
    format('{} stays at {:.6g} for {:.1f} s, while its action ', dimension, value, duration_s) || if(
        distance_share > commanded_share,
        format('is {:.0f}% of the joints'' range away.', 100 * distance_share),
        format('moves {:.0f}% of its range.', 100 * commanded_share)
    ) as message
from stalls
left join distances using (dataset, episode_index, id)
where (
    (inner_share >= state_stuck.min_commanded_share(dataset) and (is_whole or not is_at_limit))
    or (least(commanded_share, exit_share) >= state_stuck.min_catch_up_share(dataset) and exit_share >= state_stuck.min_caught_up_share(dataset) * commanded_share)
    or (is_whole and not is_rate and distance_share >= state_stuck.min_commanded_share(dataset))
) and (is_whole or not may_grip or (dataset, episode_index, drives, end_row) in (
    select (dataset, episode_index, id, row) from signal_events where contrast >= signal_events.sure_contrast(dataset)
))
