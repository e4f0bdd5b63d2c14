-- One row per episode and feature: how large its values are, against the robot's other episodes.
-- Key: dataset, episode_index, feature.
/*
[settings]
min_episodes = { default = 3, help = "Episodes that it takes to tell what is usual for a signal." }
*/
create table episode_scales as
with magnitudes as (
    select dataset, episode_index, robot, side, feature, any_value(rows) as rows, avg(greatest(abs(q01), abs(q99))) as magnitude
    from dimension_shapes
    join contract using (dataset, id)
    where role in ('joint', 'pose')
    group by dataset, episode_index, robot, side, feature
)

select
    *,
    magnitude / nullif(quantile_disc(magnitude, 0.5) over of_robot, 0) as factor,
    coalesce(count(*) over of_robot >= episode_scales.min_episodes(dataset) and (
        factor >= extreme_value.min_unit_factor(dataset)
        -- An action that is a speed is rightly small in a slow episode.
        or (factor > 0 and factor <= 1 / extreme_value.min_unit_factor(dataset) and side = 'state')
    ), false) as is_in_other_units
from magnitudes
window of_robot as (partition by robot, feature)
