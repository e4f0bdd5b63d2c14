-- One row per action dimension: how it relates to the state that it drives. Key: dataset, id.
-- `kind` is as stated, or else as the data show: absolute, delta, velocity, next-state, or same-row (a copy). Null is unknown.
create table action_kinds as
with evidence as (
    select
        dataset,
        id,
        avg(greatest(as_position.correlation, -as_position.opposite_correlation)) as as_position,
        avg(greatest(as_rate.correlation, -as_rate.opposite_correlation)) as as_rate,
        median(state_span / nullif(rate_span, 0)) as gain,
        any_value(fps) as fps,
        avg((same_row_error <= 1e-6 * state_span)::int) as same_row_share,
        avg((next_row_error <= 1e-5 * state_span)::int) as next_row_share
    from action_pairs
    where has_moved
    group by dataset, id
),

inferred as (
    select
        dataset,
        id,
        feature,
        role,
        drives,
        kind as stated_kind,
        case
            when same_row_share >= 0.7 then 'same-row'
            when next_row_share >= 0.7 then 'next-state'
            when greatest(as_position, as_rate) < 0.5 then null
            when as_position >= as_rate then 'absolute'
            when as_rate is not null then if(gain * sqrt(fps) < 1, 'velocity', 'delta')
        end as own_kind,
        evidence.id is null or coalesce(as_position, as_rate) is null as is_untried
    from contract
    left join evidence using (dataset, id)
    where side = 'action'
)

select
    dataset,
    id,
    -- A joint that shows no clear bond is taken to be like the others of its feature.
    coalesce(stated_kind, own_kind, if(drives is not null, mode(own_kind order by id) over (partition by dataset, feature, role), null)) as kind,
    stated_kind is not null as is_stated,
    is_untried
from inferred
