-- One row per colour clip that shows anything: what stays still in it, beside its camera's usual view. Key: clip_id.
-- `distance` is their `unlikeness`, and `usual_distance` that of a clip in the middle of the largest group.
/*
[settings]
min_contrast = { default = 4, help = "Standard deviation from which a thumbnail shows anything, in gray levels." }
max_sample = { default = 48, min = 3, help = "Clips of a camera from which its usual view is taken." }
*/
create table clip_views as
with views as (
    select robot, dataset, episode_index, camera, clip_id, length, rotation, centred(still_thumbnail, level) as view
    from (select *, list_avg(still_thumbnail) as level from clip_thumbnails)
    join clips using (clip_id)
    join robots using (dataset)
    where not is_depth and list_stddev_pop(still_thumbnail) >= clip_views.min_contrast(dataset, camera)
),

sample as (
    select robot, camera, view, (dataset, episode_index) as place
    from views
    semi join (
        select clip_id from views
        qualify row_number() over (partition by robot, camera order by hash(episode_index), dataset) <= clip_views.max_sample(dataset, camera)
    ) using (clip_id)
),

neighbours as (
    -- The nearer half of each sampled clip's neighbours. The tightest such half lies within the largest group.
    select robot, camera, own.place as centre, other.place, unlikeness(own.view, other.view) as distance
    from sample as own
    join sample as other using (robot, camera)
    qualify 2 * (row_number() over (partition by robot, camera, centre order by distance, other.place) - 1) <= count(*) over (partition by robot, camera, centre)
),

core as (
    from (select *, max(distance) over (partition by robot, camera, centre) as radius from neighbours)
    qualify rank() over (partition by robot, camera order by radius, centre) = 1
),

usual as (
    select robot, camera, list(value::float order by cell) as usual_view
    from (
        select robot, camera, cell, avg(value) as value
        from (select robot, camera, unnest(view) as value, generate_subscripts(view, 1) as cell from sample semi join core using (robot, camera, place))
        group by robot, camera, cell
    )
    group by robot, camera
),

compared as (select *, unlikeness(view, usual_view) as distance from views join usual using (robot, camera))

select * from compared
join (select robot, camera, count(*) as clips, quantile_disc(distance, 0.3) as usual_distance from compared group by robot, camera) using (robot, camera)
