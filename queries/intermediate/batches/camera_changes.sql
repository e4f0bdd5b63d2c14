-- One row per clip whose view is not its camera's usual one, and is explained by a change of the camera. Key: clip_id.
-- `variant` is traded, mirrored, turned or moved. Another scene fits none of these, and is no change.
-- A camera that moves shows where the arm was, unless its view is steady, as with a gripper in it.
/*
[settings]
max_usual_distance = { default = 0.25, max = 2, help = "Unlikeness up to which two views agree." }
max_steady_distance = { default = 0.15, max = 2, help = "A view is steady if half of the episodes are this near to it." }
min_distance = { default = 0.12, max = 2, help = "Least unlikeness from the usual view." }
min_times_usual = { default = 2.5, help = "The same, over that of the usual episode." }
max_left_share = { default = 0.4, max = 1, help = "The unlikeness that the explanation may leave, as a share of that." }
min_shift_share = { default = 0.08, max = 1, help = "Least move of the view, as a share of the picture's side. Half as much again if the view is not steady." }
*/
create table camera_changes as
with odd as (
    select *, majority_distance <= camera_changes.max_steady_distance(dataset, camera) as is_steady
    from clip_views
    join (select clip_id, is_fixed from clip_pictures) using (clip_id)
    where clips >= batches.min_episodes(dataset)
        and distance >= greatest(camera_changes.min_distance(dataset, camera), camera_changes.min_times_usual(dataset, camera) * usual_distance)
),

usual as (
    select robot, camera, any_value(usual_view) as usual_view
    from clip_views
    where usual_distance <= camera_changes.max_usual_distance(dataset, camera) and robot in (select robot from odd)
    group by robot, camera
),

poses as (
    -- A camera that was mounted again is also a little off.
    select
        variant, words, if(variant = 'moved', sqrt(across ** 2 + down ** 2) / side, 1) as shift_share,
        [
            least(greatest(abs(if(is_y_reversed, edge, 0) - if(is_on_side, cell % side, cell // side)) - down, 0), edge) * side
                + least(greatest(abs(if(is_x_reversed, edge, 0) - if(is_on_side, cell // side, cell % side)) - across, 0), edge) + 1
            for cell in range(side * side)
        ] as cells
    from (values
        ('moved', 'has moved', false, false, false),
        ('mirrored', 'is mirrored', false, true, false),
        ('mirrored', 'is mirrored top to bottom', false, false, true),
        ('turned', 'is upside down', false, true, true),
        ('turned', 'is turned 90 degrees clockwise', true, false, true),
        ('turned', 'is turned 90 degrees anticlockwise', true, true, false)
    ) as pose (variant, words, is_on_side, is_x_reversed, is_y_reversed),
        range(-6, 7) as xs (across), range(-6, 7) as ys (down), (select sqrt(len(usual_view))::int as side, side - 1 as edge from usual limit 1)
    where variant = 'moved' or greatest(abs(across), abs(down)) <= 2
),

expected as materialized (
    select robot, camera, variant, words, shift_share, list_select(usual_view, cells) as expected_view, null as other_camera from usual, poses
    union all
    select robot, own.camera, 'traded', 'shows what ' || other.camera || ' usually does', 1, usual_view, other.camera
    from (select distinct robot, camera from odd) as own
    join usual as other using (robot)
    where own.camera <> other.camera
),

best as (
    select clip_id, unnest(min({'left_over': unlikeness(view, expected_view), 'words': words, 'shift_share': shift_share, 'variant': variant, 'other_camera': other_camera}))
    from odd
    join expected using (robot, camera)
    group by clip_id
)

select robot, dataset, episode_index, camera, clip_id, length, variant, other_camera, camera || ' ' || words as difference, distance, left_over
from odd
join best using (clip_id)
where left_over <= least(camera_changes.max_left_share(dataset, camera) * distance, camera_changes.max_usual_distance(dataset, camera))
    and shift_share >= camera_changes.min_shift_share(dataset, camera) * if(is_steady, 1, 1.5)
    and (is_fixed is not false or is_steady or variant = 'traded')
