/*
summary = "An episode's rows, length and index range disagree."
explanation = """
`length`, the rows in the data file and `dataset_to_index - dataset_from_index` should be one number. Where
rows and video agree, only the metadata is stale. Where they do not, one of them fails to cover the episode.

Later episodes' indexes shift as a result; that is not reported again.
"""
remedy = "Write new metadata with `rayqc export dataset` if only that is stale. Otherwise exclude the episode."
needs = "rows"
mended_by_export = true
covers_episode = true
is_essential = true
*/
with footage as (
    select
        dataset,
        episode_index,
        min(coalesce(indexed_frames, decoded_frames)) as fewest_frames,
        max(coalesce(indexed_frames, decoded_frames)) as most_frames
    from clips
    group by dataset, episode_index
),

counts as (
    select
        *,
        coalesce(rows, 0) as held,
        to_index - from_index as span,
        held <> length as is_length_wrong,
        case
            when held = 0 then true
            when held < length then not coalesce(most_frames = held, span = held, false)
            else is_length_wrong and fewest_frames < held
        end as is_uncovered
    from episode_rows
    left join footage using (dataset, episode_index)
    where state in ('measured', 'empty') and (is_listed or not is_v3)
)

select
    dataset,
    episode_index,
    path,
    case when held = 0 then 'no rows' when is_length_wrong then 'length' else 'index range' end as variant,
    if(is_uncovered, 'incomplete', 'defect') as kind,
    if(is_uncovered, 'high', 'medium') as severity,
    if(is_length_wrong, least(held, length), null) as start_frame,
    if(is_length_wrong, greatest(held, length), null) as end_frame,
    case when held = 0 or not is_v3 or span is null then 'stops' when span <> held then 'misleads' end as loader_effect,
    format('{} has {} rows of this episode; length is {}', path, held, coalesce(length::varchar, 'missing'))
        || if(is_v3, format(' and the index range spans {}', coalesce(span::varchar, 'nothing')), '')
        || coalesce(format('; the video has {} frames.', fewest_frames), '.') as message
from counts
where held = 0 or is_length_wrong or (is_v3 and span <> held)
union all
select distinct dataset, if(is_shared, null, episode_index), null, 'no index range', 'defect', 'medium', null, null, 'stops',
    format('The episode table gives no dataset_from_index or dataset_to_index for {} episode.', if(is_shared, 'any', 'this'))
from (select *, count(span) over (partition by dataset) = 0 as is_shared from counts)
where is_v3 and span is null
