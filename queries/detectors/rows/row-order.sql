/*
summary = "`index` or `frame_index` is out of sequence."
explanation = """
`frame_index` should count from 0 in each episode. `index` should be the row's position in the whole dataset,
because the v3.0 loader fetches action windows by it, within the episode's row range. An episode whose range
is not that of its rows takes actions from its neighbours. A shift that moves all later episodes alike, or a
mistake that they all share, is reported once, at the first divergence.
"""
remedy = "Renumber the rows with `rayqc export dataset`. If rows were lost or shuffled, exclude the episode."
needs = "rows"
mended_by_export = true
explained_by = ["row-count"]
is_essential = true
*/
with shifted as (
    -- Rows that are unread, missing or in excess move all those after them, and have rules of their own.
    select dataset from episode_rows
    where state <> 'measured' or not is_seen_by_loader or rows is distinct from if(is_v3, to_index - from_index, length)
    union
    select dataset from data_files where not is_stored or error is not null
    union
    select dataset from row_runs
    qualify not is_own and is_seen_by_loader and position < max(position) filter (is_own) over (partition by dataset)
),

placed as (
    select
        *,
        if(is_v3, from_index, sum(length) over (partition by dataset order by table_position) - length) as listed_position,
        shifted.dataset is null as is_settled,
        -- Its range and its own rows contradict each other, whatever the other episodes hold.
        is_v3 and (index_break_row is not null or from_index <> coalesce(first_index, if(is_settled, position, null))) as is_at_odds
    from episode_rows
    left join shifted using (dataset)
    where state = 'measured'
),

blamed as (
    select
        *,
        coalesce(is_at_odds, false) and not (
            count(*) over of_dataset > 2 and bool_and(coalesce(is_at_odds, false) or table_position = 0) over of_dataset
        ) as is_own_fault,
        if(is_settled, position, coalesce(first_index, position)) as true_position
    from placed
    window of_dataset as (partition by dataset)
),

divergences as (
    select dataset, episode_index, path, position, is_own_fault, 0 as row, 'position' as variant, true as misleads,
        format('Episode {} starts at row {} of the dataset; its metadata says {}.', episode_index, true_position, listed_position) as message
    from blamed
    where (is_settled or is_at_odds) and (listed_position <> true_position)
    union all
    select dataset, episode_index, path, position, is_own_fault, if(first_index <> true_position, 0, index_break_row) as row, 'index', is_v3,
        format(
            'Row {} of episode {} has index {}; expected {}.',
            row, episode_index, coalesce(if(row = 0, first_index, try_cast(index_break_value as bigint))::varchar, 'null'), true_position + row
        )
    from blamed
    where (is_settled or is_at_odds) and (first_index <> true_position or index_break_row is not null)
)

select
    dataset,
    if(is_own_fault, divergences.episode_index, null) as episode_index,
    path,
    variant,
    if(misleads, 'medium', 'info') as severity,
    null::bigint as start_frame,
    null::bigint as end_frame,
    if(misleads, 'misleads', null) as loader_effect,
    null as treatment,
    message
from divergences
qualify row_number() over (
    partition by dataset, if(is_own_fault, divergences.episode_index, null) order by misleads desc, position + row, variant
) = 1
union all
select dataset, episode_index, path, 'frame_index', 'medium', frame_break_row, frame_break_row + 1, null,
    -- Export sorts shuffled rows, but cannot tell a lost row from a wrong number.
    'none',
    format('Row {} has frame_index {}; expected {}.', frame_break_row, coalesce(printf('%.10g', frame_break_value), 'null'), frame_break_row)
from episode_rows
where frame_break_row is not null
union all
select dataset, episode_index, path, 'interleaved', 'medium', null, null, 'misleads', null,
    format('In {}, rows of other episodes lie between those of this one.', path)
from episode_rows
where not is_contiguous
