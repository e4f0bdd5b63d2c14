/*
summary = "`index` or `frame_index` is out of sequence."
explanation = """
`frame_index` should count from 0 in each episode. `index` should be the row's position in the whole dataset,
because the v3.0 loader fetches action windows by it. For `index`, only the first divergence is reported.
"""
remedy = "Renumber the rows with `rayqc export dataset`. If rows were lost or shuffled, exclude the episode."
needs = "rows"
is_essential = true
*/
with settled as (
    -- Positions mean something only when every file is read, and no other finding explains a shift.
    select dataset from episode_rows group by dataset having bool_and(state = 'measured' and is_seen_by_loader)
    except
    select dataset from data_files where not is_stored or error is not null
    except
    select dataset from rule_row_count where loader_effect is not null
    except
    select dataset from rule_stray_rows where loader_effect is not null
),

placed as (
    select
        *,
        if(is_v3, from_index, sum(length) over (partition by dataset order by table_position) - length) as listed_position
    from episode_rows
    semi join settled using (dataset)
),

divergences as (
    select dataset, episode_index, path, position, 0 as row, 'position' as variant, true as misleads,
        format('Episode {} starts at row {} of the dataset; its metadata says {}.', episode_index, position, listed_position) as message
    from placed
    where listed_position <> position
    union all
    select dataset, episode_index, path, position, if(first_index <> position, 0, index_break_row) as row, 'index', is_v3,
        format(
            'Row {} of episode {} has index {}; expected {}.',
            row, episode_index, coalesce(if(row = 0, first_index, try_cast(index_break_value as bigint))::varchar, 'null'), position + row
        )
    from placed
    where first_index <> position or index_break_row is not null
)

select
    dataset,
    null::bigint as episode_index,
    path,
    variant,
    if(misleads, 'medium', 'info') as severity,
    null::bigint as start_frame,
    null::bigint as end_frame,
    if(misleads, 'misleads', null) as loader_effect,
    message
from divergences
qualify row_number() over (partition by dataset order by misleads desc, position + row, variant) = 1
union all
select dataset, episode_index, path, 'frame_index', 'medium', frame_break_row, frame_break_row + 1, null,
    format('Row {} has frame_index {}; expected {}.', frame_break_row, coalesce(printf('%.10g', frame_break_value), 'null'), frame_break_row)
from episode_rows
anti join rule_row_count using (dataset, episode_index)
where frame_break_row is not null
union all
select dataset, episode_index, path, 'interleaved', 'medium', null, null, 'misleads',
    format('In {}, rows of other episodes lie between those of this one.', path)
from episode_rows
where not is_contiguous
