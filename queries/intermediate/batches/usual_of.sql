-- What the largest group of episodes looks like. One row per robot and subject, with its `usual` signature.
--
-- `signatures` names a table: robot, subject, dataset, episode_index, and `signature`, a list of numbers. The tightest half
-- of a sample lies within the largest group, so a minority of any size cannot move its median.
create macro usual_of(signatures) as table
with sample as materialized (
    select robot, subject, signature, (dataset, episode_index) as place
    from query_table(signatures)
    semi join (
        select subject, dataset, episode_index from query_table(signatures)
        qualify row_number() over (partition by robot, subject order by hash(episode_index), dataset) <= batches.max_sample(dataset)
    ) using (subject, dataset, episode_index)
),

halves as (
    select robot, subject, own.place as centre, other.place, list_distance(own.signature, other.signature) as distance
    from sample as own
    join sample as other using (robot, subject)
    qualify 2 * (row_number() over (partition by robot, subject, centre order by distance, other.place) - 1) < count(*) over (partition by robot, subject, centre)
),

core as (
    from (select *, max(distance) over (partition by robot, subject, centre) as radius from halves)
    qualify rank() over (partition by robot, subject order by radius, centre) = 1
)

select robot, subject, list(value::float order by cell) as usual
from (
    select robot, subject, cell, median(value) as value
    from (select robot, subject, unnest(signature) as value, generate_subscripts(signature, 1) as cell from sample semi join core using (robot, subject, place))
    group by robot, subject, cell
)
group by robot, subject
