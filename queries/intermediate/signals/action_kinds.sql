-- One row per action dimension: how it relates to the state that it drives. Key: dataset, id.
-- `kind` is as stated, or else as the data show: absolute, delta, velocity, next-state, or same-row (a copy). Null is unknown.
-- `confidence` is how well the two correlate, and is null if the state never moved. Rules abstain unless `is_trusted`.
/*
[settings]
min_confidence = { default = 0.5, max = 1, help = "Correlation from which an action is taken to drive its state." }
max_copy_error = { default = 1e-5, help = "An action is a copy of a state if within this share of its span, and:" }
min_copy_share = { default = 0.7, max = 1, help = "in this share of the episodes." }
*/
create table action_kinds as
with evidence as (
    select
        dataset,
        id,
        avg(greatest(as_position.correlation, -as_position.opposite_correlation)) as by_position,
        avg(greatest(as_rate.correlation, -as_rate.opposite_correlation)) as by_rate,
        greatest(by_position, by_rate) as correlation,
        median(state_span / nullif(rate_span, 0)) as rate_gain,
        case
            when avg((same_row_error <= action_kinds.max_copy_error(dataset) * state_span)::int) >= action_kinds.min_copy_share(dataset) then 'same-row'
            when avg((next_row_error <= action_kinds.max_copy_error(dataset) * state_span)::int) >= action_kinds.min_copy_share(dataset) then 'next-state'
            when correlation < action_kinds.min_confidence(dataset) then null
            when by_position >= by_rate then 'absolute'
            when by_rate is not null then if(rate_gain * sqrt(any_value(fps)) < 1, 'velocity', 'delta')
        end as own_kind
    from action_pairs
    where has_moved
    group by dataset, id
)

select
    dataset,
    id,
    -- A joint that shows no clear link is taken to be like the others of its feature.
    coalesce(stated, own_kind, if(drives is not null, mode(own_kind order by id) over peers, null)) as kind,
    kind in ('delta', 'velocity') is true as is_rate,
    stated is not null as is_stated,
    correlation is null as is_untried,
    coalesce(rate_gain, median(rate_gain) over peers) as rate_gain,
    if(drives is not null, greatest(correlation, median(correlation) over peers), null) as confidence,
    coalesce(confidence >= action_kinds.min_confidence(dataset), drives is not null) as is_trusted
from (select * rename (kind as stated) from contract)
left join evidence using (dataset, id)
where side = 'action'
window peers as (partition by dataset, feature, role)
