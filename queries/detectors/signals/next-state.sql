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
explained_by = ["spike", "jump", "state-stuck", "action-state-mismatch", "extreme-value", "joined-episodes"]

[settings]
max_error = { default = 0.001, help = "Largest difference where it is declared; elsewhere, as a share of the range." }
*/
with declaring as (
    select dataset, episode_index, unnest(next_state_columns) as source_column from episode_signals
    union
    select dataset, episode_index, unnest(next_state_columns) from episodes
),

broken as (
    select dataset, episode_index, dimension, next_row_error, next_error_row, next_error_end_row
    from action_pairs
    join action_kinds using (dataset, id)
    join dimension_ranges using (dataset, id)
    left join declaring using (dataset, episode_index, source_column)
    where next_row_error > next_state.max_error(dataset) * case
        when declaring.source_column is not null or (is_stated and action_kinds.kind = 'next-state') then 1
        when action_kinds.kind = 'next-state' and not is_untried then scale
    end
)

select
    dataset,
    episode_index,
    dimension,
    'broken' as variant,
    'medium' as severity,
    next_error_row as start_frame,
    next_error_end_row as end_frame,
    format('{} is up to {:.4g} from the next state.', dimension, next_row_error) as message
from broken
union all
select dataset, null, null, kind, 'info', null, null,
    format('action[t] equals state[{}] in {} dimensions.', if(kind = 'same-row', 't', 't+1'), count(*))
from action_kinds
where kind in ('same-row', 'next-state') and not is_stated
group by dataset, kind
