-- Splits episodes into groups wherever their sorted values leave a gap. One row per episode of a subject that splits.
--
-- `traits` names a table: robot, subject, dataset, episode_index, value, min_gap, and `witness`, a second measurement.
-- The `usual` group is the largest, or of equal ones the earliest. No group can widen another's `spread`.
create macro grouped(traits) as table
with numbered as (
    select *, sum(is_first::int) over (partition by robot, subject order by value) as group_number
    from (
        select *, coalesce(value - lag(value) over (partition by robot, subject order by value) > min_gap, true) as is_first
        from query_table(traits)
        where isfinite(value)
    )
),

groups as (
    select
        robot, subject, group_number,
        {
            'number': group_number, 'episodes': count(*), 'value': median(value), 'witness': median(witness),
            'spread': quantile_cont(value, 0.9) - quantile_cont(value, 0.1)
        } as own,
        first(own) over (partition by robot, subject order by count(*) desc, min((dataset, episode_index))) as usual
    from numbered
    group by robot, subject, group_number
    qualify count(*) over (partition by robot, subject) > 1
)

select * exclude (is_first, group_number), own.number <> usual.number as is_odd
from numbered
join groups using (robot, subject, group_number)
