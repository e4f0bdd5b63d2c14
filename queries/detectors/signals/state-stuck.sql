/*
summary = "The state stands still while its action moves."
explanation = """
The state repeats one value to the last bit, though the action asks for a large move: the sensor or its reader
has stopped, and the policy would learn from a pose that is not true. A smaller move counts when the state
then catches up in one step. So does a reading that is far from its action for the whole episode, where the
other joints read what they are commanded. A joint that rests against its limit is not stuck, unless for nearly all
of the episode. Grippers and fingers, which objects block, are exempt.
"""
remedy = "Exclude the episode, and check the robot's state feed."
needs = "pairs"

[settings]
min_duration_s = { default = 1, help = "Shortest fault." }
min_commanded_share = { default = 0.25, help = "How far the action must move, as a share of its range." }
min_catch_up_share = { default = 0.04, help = "The same, when the state then steps at least as far at once." }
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
        stalls.*,
        state.dimension,
        coalesce(action_kinds.kind in ('delta', 'velocity'), false) as is_rate,
        if(is_rate, inner_rate / nullif(rate_scale, 0), inner_position / action.scale) as inner_share,
        if(is_rate, whole_rate / nullif(rate_scale, 0), whole_position / action.scale) as commanded_share,
        abs(exit_step) / state.scale as exit_share,
        least(value - state.low, state.high - value) <= 0.02 * state.range as is_at_limit,
        (end_row - row) / fps as duration_s,
        state.largest_span = 0 and state.feature_range > 0 as is_dead
    from (select * from state_stalls where (end_row - row) / fps >= state_stuck.min_duration_s(dataset)) as stalls
    join dimension_ranges as action using (dataset, id)
    join action_kinds using (dataset, id)
    join (
        select dataset, id, greatest(usual, 0.15 * max(usual) over (partition by dataset)) as rate_scale
        from (select dataset, id, quantile_cont(rate_span, 0.9) as usual from action_pairs group by dataset, id)
    ) using (dataset, id)
    join dimension_ranges as state on action.dataset = state.dataset and action.drives = state.id
    -- An action with no known bond to a state that does move is no witness.
    where state.role in ('joint', 'pose') and (action_kinds.kind is not null or action_kinds.is_untried)
        and (is_rate or not action.is_discrete)
)

select
    dataset,
    episode_index,
    dimension,
    'high' as severity,
    row as start_frame,
    end_row as end_frame,
    format('{} stays at {:.6g} for {:.1f} s, while its action ', dimension, value, duration_s) || if(
        distance_share > commanded_share,
        format('is {:.0f}% of the joints'' range away.', 100 * distance_share),
        format('moves {:.0f}% of its range.', 100 * commanded_share)
    ) as message
from stalls
left join distances using (dataset, episode_index, id)
where not is_dead and (
    (inner_share >= state_stuck.min_commanded_share(dataset) and (not is_at_limit or end_row - row >= 0.9 * rows))
    or (commanded_share >= state_stuck.min_catch_up_share(dataset) and exit_share >= greatest(state_stuck.min_catch_up_share(dataset), 0.3 * commanded_share))
    or (end_row - row = rows and not is_rate and distance_share >= state_stuck.min_commanded_share(dataset))
)
