-- One row per episode whose orientation is checked: where its hands work, in degrees to the left of +x.
-- Key: dataset, episode_index. `base_rotation_deg` is the dataset's: from the URDF if there is one, else the usual heading.
create table orientations as
with poses as (
    select dataset, pose.dimensions[1].feature as feature, pose.dimensions[1].index + 1 as x_place, pose.dimensions[2].index + 1 as y_place
    from (select dataset, unnest(poses) as pose from extras)
    where not pose.is_delta
    -- Actions may be steps, and count only where there is no state.
    qualify pose.dimensions[1].side = max(pose.dimensions[1].side) over (partition by dataset)
),

headings as (
    select dataset, episode_index, degrees(atan2(avg(mean[y_place]), avg(mean[x_place]))) as heading_deg
    from feature_summaries
    join poses using (dataset)
    where name = feature
    group by dataset, episode_index
    -- Around the origin there is no direction.
    having sqrt(avg(mean[x_place]) ** 2 + avg(mean[y_place]) ** 2) > avg(std[x_place] + std[y_place]) / 2
),

means as (
    select *, degrees(atan2(sum(sin(radians(heading_deg))) over of_dataset, sum(cos(radians(heading_deg))) over of_dataset)) as mean_deg
    from headings
    window of_dataset as (partition by dataset)
),

by_urdf as (
    select dataset, degrees(atan2(sum(sin(radians(fitted.base[6]))), sum(cos(radians(fitted.base[6]))))) as yaw_deg
    from fk_corrections
    semi join (select * from fk_episodes where is_explained) using (dataset, arm)
    group by dataset
)

select
    dataset,
    episode_index,
    heading_deg,
    angle_between(mean_deg + median(angle_between(heading_deg, mean_deg)) over (partition by dataset), 0) as usual_heading_deg,
    coalesce(yaw_deg, usual_heading_deg) as base_rotation_deg,
    yaw_deg is not null as is_from_urdf
from means
left join by_urdf using (dataset)
order by dataset, episode_index
