-- One row per colour clip that shows anything: what stays still in it, beside its camera's usual view. Key: clip_id.
-- `distance` is their `unlikeness`, and `usual_distance` that of a clip in the middle of the largest group.
-- Half of all clips are within `majority_distance`.
/*
[settings]
min_contrast = { default = 4, help = "Standard deviation from which a thumbnail shows anything, in gray levels." }
*/
create table clip_views as
with views as materialized (
    select
        robot, dataset, episode_index, camera as subject, clip_id, length, rotation,
        list_transform(still_thumbnail, lambda gray: (gray - level) / contrast) as signature
    from (select *, list_avg(still_thumbnail)::float as level, list_stddev_pop(still_thumbnail)::float as contrast from clip_stills)
    join clips using (clip_id)
    join robots using (dataset)
    where not is_depth and contrast >= clip_views.min_contrast(dataset, camera)
),

compared as materialized (
    select * rename (subject as camera, signature as view, usual as usual_view), unlikeness(signature, usual) as distance
    from usual_of(views)
    join views using (robot, subject)
)

select * from compared
join (
    select robot, camera, count(*) as clips, quantile_disc(distance, 0.3) as usual_distance, quantile_disc(distance, 0.5) as majority_distance
    from compared
    group by robot, camera
) using (robot, camera)
