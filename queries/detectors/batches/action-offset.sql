/*
summary = "A joint's action is steadily off its state, by an offset or a factor."
explanation = """
A joint ends up where its action sends it. A leader arm with another zero, or actions in other units, keep the two apart
at the low end, the middle and the high end of the motion alike, which lag and gravity do not. Where no episode is free of
it, that is one finding for the dataset. Grippers are exempt, since their commands often have a scale of their own.
"""
remedy = "Calibrate the leader and the follower together. `rayqc export dataset --repair action-offset` brings the actions to the state's zero and unit."
needs = "pairs"
repair = "rescale"

[settings]
min_offset_share = { default = 0.15, help = "Least offset, as a share of the range of the busier joints." }
min_factor = { default = 1.5, min = 1, help = "Least factor, either way." }
min_correlation = { default = 0.9, max = 1, help = "How closely a joint must follow its action for their factor to be known." }
min_lone_correlation = { default = 0.97, max = 1, help = "The same for a factor in one joint alone, since a sluggish joint falls short too." }
min_level_share = { default = 0.1, max = 1, help = "A state with fewer different values, as a share of its action's, may be stuck." }
min_duration_s = { default = 3, help = "In a shorter episode, the lag alone keeps the two apart." }
max_unit_error = { default = 0.15, max = 1, help = "A factor this near to one between degrees, radians and ticks is taken to be that." }
*/
with pairs as (
    select
        dataset, episode_index, action.id, action.feature, action.index, action.dimension, action.unit, state.feature_range, asked.rows, correlation,
        [asked.q01, asked.q50, asked.q99] as asked_at,
        [read.q01, read.q50, read.q99] as read_at,
        action_offset.min_offset_share(dataset) * state.feature_range as least_gap,
        if(correlation >= action_offset.min_correlation(dataset) and read.span > least_gap, nullif(asked.q99 - asked.q01, 0) / nullif(read.q99 - read.q01, 0), null) as span_ratio,
        [abs(asked_at[place] - read_at[place]) for place in [1, 2, 3]] as apart,
        -- A take that ends in mid-move has spans that differ too. But it meets its action somewhere, and no plain factor fits it.
        if(
            2 * list_min(apart) < least_gap and list_median([abs(asked_at[place] / span_ratio - read_at[place]) for place in [1, 2, 3]]) >= list_median(apart),
            sign(span_ratio), span_ratio
        ) as ratio
    from dimension_shapes as asked
    join dimension_ranges as action using (dataset, id)
    join action_kinds using (dataset, id)
    join (select * rename (id as drives) from dimension_shapes) as read using (dataset, episode_index, drives)
    join (select dataset, id as drives, feature_range from dimension_ranges where is_smooth and not wraps) as state using (dataset, drives)
    left join (select dataset, episode_index, id, correlation, opposite_correlation from joint_lags) using (dataset, episode_index, id)
    anti join (from episode_scales where is_in_other_units) using (dataset, episode_index)
    anti join (select dataset, episode_index, id as drives from joint_zeros union all select dataset, episode_index, id from joint_matches) using (dataset, episode_index, drives)
    -- A joint that is stuck or flipped is apart from its action for another reason.
    where action.role = 'joint' and is_trusted and not is_rate and asked.levels > 1 and read.levels > action_offset.min_level_share(dataset) * asked.levels
        and asked.rows >= action_offset.min_duration_s(dataset) * asked.fps and (correlation >= -opposite_correlation) is not false
),

scaled as (
    select
        *,
        median(ratio) over own_feature as common,
        [each.factor for each in conversions() if each.of_angles and abs(common / each.factor - 1) <= action_offset.max_unit_error(dataset)][1] as known,
        case
            when abs(ln(common)) >= ln(action_offset.min_factor(dataset)) and count(ratio) over own_feature > 1 then coalesce(known, common)
            when abs(ln(ratio)) >= ln(action_offset.min_factor(dataset)) and correlation >= action_offset.min_lone_correlation(dataset) then ratio
            else 1
        end as factor,
        [asked_at[place] / factor - read_at[place] for place in [1, 2, 3]] as gaps,
        if(list_min(gaps) * list_max(gaps) > 0 and abs(list_max(gaps) - list_min(gaps)) <= abs(list_median(gaps)), list_median(gaps), 0) as gap
    from pairs
    window own_feature as (partition by dataset, episode_index, feature)
    -- Without a joint that shows the factor, a gap may be either.
    qualify common is not null
),

judged as (
    select
        *,
        abs(gap) / nullif(least_gap, 0) as excess,
        bool_and(factor <> 1 or excess >= 1 / 2) over (partition by dataset, id) as is_everywhere
    from scaled
),

joints as (
    select
        dataset, if(is_everywhere, null, episode_index) as episode, id, feature, index, dimension,
        any_value(unit) as unit, any_value(feature_range) as feature_range, max(rows) as rows, median(factor) as factor, if(median(excess) >= 1, median(gap), 0) as gap
    from judged
    group by all
)

select
    dataset,
    episode as episode_index,
    if(count(*) = 1, any_value(dimension), feature) as dimension,
    if(factor = 1, 'offset', 'factor') as variant,
    if(factor <> 1 and episode is not null, 'high', 'medium') as severity,
    if(episode is null, null, 0) as start_frame,
    if(episode is null, null, max(rows)) as end_frame,
    to_json({'dimensions': list({'feature': feature, 'index': index, 'factor': 1 / factor, 'offset': -gap} order by id)})::varchar as repair,
    if(
        factor = 1,
        string_agg(format('{} is {} {} its state', joints.dimension, angle_words(abs(gap), unit, feature_range), if(gap > 0, 'above', 'below')), '; ' order by id),
        format('{} is {:.3g} times its state', if(count(*) = 1, any_value(joints.dimension), feature), factor)
    ) || if(episode is null, ', in every episode.', '.') as message
from joints
where factor <> 1 or gap <> 0
group by dataset, episode, feature, factor
