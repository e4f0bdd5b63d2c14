-- One row per episode and two cameras that have traded keys. Key: dataset, episode_index, cameras.
-- One shows the other's usual view, and the other no longer does; or, whatever the scene, each moves as the other does.
/*
[settings]
min_moved_gap = { default = 0.15, max = 1, help = "How far two cameras' usual moved_share must differ to tell them apart." }
*/
create table traded_cameras as
with motions as (
    select *, median(moved_share) over (partition by dataset, camera) as usual_share from clip_pictures
),

pairs as (
    select dataset, episode_index, own.camera, other_camera
    from camera_changes as own
    join clip_views as other using (dataset, episode_index)
    where other.camera = other_camera and other.distance > left_over
    union
    select dataset, episode_index, fixed.camera, moving.camera
    from motions as fixed
    join motions as moving using (dataset, episode_index)
    where moving.usual_share - fixed.usual_share >= traded_cameras.min_moved_gap(dataset) and fixed.is_fixed and not moving.is_fixed
        and fixed.moved_share - moving.moved_share >= traded_cameras.min_moved_gap(dataset)
        and fixed.moved_share > clip_pictures.max_fixed_share(dataset, fixed.camera)
)

select distinct
    robot, dataset, episode_index,
    list_sort([camera, other_camera]) as cameras,
    format('{} and {} have traded places', cameras[1], cameras[2]) as difference
from pairs
join robots using (dataset)
