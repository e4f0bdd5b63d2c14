/*
summary = "Actions are the next state, or should be and are not."
explanation = """
Some sources store the next row's state as the action. They declare it with `kind = "next-state"`, or with
`next` in an episode's body_source or hand_source; where the rows simply are so, that is a note. An episode
that breaks the bond has been edited on one side only.

Actions that equal the state of the same row are a note too: a policy learns from them to stand still, unless
it predicts chunks.
"""
remedy = "Rebuild the actions from the states, or exclude the episode."
needs = "pairs"

[settings]
max_error = { default = 0.001, help = "Largest difference where it is declared; elsewhere, as a share of the range." }
*/
with declaring as (
    select dataset, episode_index, unnest(next_state_columns) as source_column from episode_signals
    union
    select dataset, episode_index, unnest(next_state_columns) from episodes
),

broken as (
    select dataset, episode_index, rows, dimension, next_row_error
    from action_pairs
    join action_kinds using (dataset, id)
    join dimension_ranges using (dataset, id)
    left join declaring using (dataset, episode_index, source_column)
    where next_row_error > next_state.max_error(dataset) * case
        when declaring.source_column is not null or (is_stated and action_kinds.kind = 'next-state') then 1
        when action_kinds.kind = 'next-state' and not is_untried then scale
    end
),

explained as (
    select dataset, episode_index from rule_spike
    union all select dataset, episode_index from rule_jump
    union all select dataset, episode_index from rule_state_stuck
    union all select dataset, episode_index from rule_action_state_mismatch
    union all select dataset, episode_index from rule_extreme_value
    union all select dataset, episode_index from rule_joined_episodes
)

select
    dataset,
    episode_index,
    arg_max(dimension, next_row_error) as dimension,
    'broken' as variant,
    'medium' as severity,
    format('{} is up to {:.4g} from the next state. Dimensions that differ: {}.', arg_max(dimension, next_row_error), max(next_row_error), count(*)) as message
from broken
anti join explained using (dataset, episode_index)
group by dataset, episode_index
union all
select dataset, null, null, kind, 'info',
    format('action[t] equals state[{}] in {} dimensions.', if(kind = 'same-row', 't', 't+1'), count(*))
from action_kinds
where kind in ('same-row', 'next-state') and not is_stated
group by dataset, kind
