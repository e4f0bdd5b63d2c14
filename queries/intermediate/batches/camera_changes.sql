-- One row per clip whose view is not its camera's usual one, and is explained by a change of the camera. Key: clip_id.
-- `variant` is traded, mirrored, turned or moved. Another scene fits none of these, and is no change.
/*
[settings]
max_usual_distance = { default = 0.25, max = 2, help = "Unlikeness up to which two views agree." }
min_distance = { default = 0.12, max = 2, help = "Least unlikeness from the usual view." }
min_times_usual = { default = 2.5, help = "The same, over that of the usual episode." }
max_left_share = { default = 0.4, max = 1, help = "The unlikeness that the explanation may leave, as a share of that." }
min_shift_share = { default = 0.08, max = 1, help = "Least move of the view, as a share of the picture's side." }
*/
create table camera_changes as
with odd as (
    from clip_views
    where clips >= batches.min_episodes(dataset)
        and distance >= greatest(camera_changes.min_distance(dataset, camera), camera_changes.min_times_usual(dataset, camera) * usual_distance)
),

usual as (
    select robot, camera, any_value(usual_view) as usual_view
    from clip_views
    where usual_distance <= camera_changes.max_usual_distance(dataset, camera) and robot in (select robot from odd)
    group by robot, camera
),

cells as (
    select cell, side, side - 1 as edge, cell % side as x, cell // side as y
    from (select sqrt(len(usual_view))::int as side, unnest(range(side * side)) as cell from (from usual limit 1))
),

poses as (
    select pose.variant, pose.words, 1 as shift_share, list(pose.y * side + pose.x + 1 order by cell) as cells
    from (
        select cell, side, unnest([
            {'variant': 'mirrored', 'words': 'is mirrored', 'x': edge - x, 'y': y},
            {'variant': 'mirrored', 'words': 'is mirrored top to bottom', 'x': x, 'y': edge - y},
            {'variant': 'turned', 'words': 'is upside down', 'x': edge - x, 'y': edge - y},
            {'variant': 'turned', 'words': 'is turned 90 degrees clockwise', 'x': y, 'y': edge - x},
            {'variant': 'turned', 'words': 'is turned 90 degrees anticlockwise', 'x': edge - y, 'y': x}
        ]) as pose
        from cells
    )
    group by all
    union all
    select
        'moved', 'has moved', sqrt(across ** 2 + down ** 2) / side,
        list(least(greatest(y - down, 0), edge) * side + least(greatest(x - across, 0), edge) + 1 order by cell)
    from cells, range(-6, 7) as xs (across), range(-6, 7) as ys (down)
    group by across, down, side
),

expected as materialized (
    select robot, camera, variant, words, shift_share, list_select(usual_view, cells) as expected_view, null as other_camera from usual, poses
    union all
    select robot, own.camera, 'traded', 'shows what ' || other.camera || ' usually does', 1, usual_view, other.camera
    from (select distinct robot, camera from odd) as own
    join usual as other using (robot)
    where own.camera <> other.camera
)

select robot, dataset, episode_index, camera, clip_id, length, variant, other_camera, camera || ' ' || words as difference, distance, unlikeness(view, expected_view) as left_over
from odd
join expected using (robot, camera)
qualify row_number() over (partition by clip_id order by left_over, words, shift_share) = 1
    and left_over <= least(camera_changes.max_left_share(dataset, camera) * distance, camera_changes.max_usual_distance(dataset, camera))
    and shift_share >= camera_changes.min_shift_share(dataset, camera)
