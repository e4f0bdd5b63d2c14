/*
summary = "The robot in the picture is not where its joints put it."
explanation = """
Needs [reprojection.CAMERA]. On a few frames of each episode, the robot is drawn from its URDF, its joints and the
camera's calibration, and compared with its mask as intersection over union (IoU).

Where that is low, rayqc first moves the camera, by up to 0.2 m and 17 degrees. If that mends most episodes, the
calibration is at fault: one finding gives the better pose. If it mends one episode, the camera was moved in it. If
it does not help, the joints do not belong to the picture.
"""
remedy = "Look at the outlines. Take the better camera pose, or check that video and joints are of one take."
needs = "masks"

[settings]
min_iou = { default = 0.75, max = 1, help = "Least median IoU of an episode." }
min_gain = { default = 0.1, max = 1, help = "By how much another camera pose must raise it." }
*/
with judged as (
    select
        *,
        iou < reprojection_mismatch.min_iou(dataset, camera) as is_low,
        refined_iou >= reprojection_mismatch.min_iou(dataset, camera) as can_fit,
        can_fit and refined_iou >= iou + reprojection_mismatch.min_gain(dataset, camera) as has_moved,
        case
            when avg(has_moved::int) over of_camera > 0.5 then 'calibration'
            when avg((not can_fit)::int) over of_camera > 0.5 and count(*) over of_camera >= 3 then 'unexplained'
        end as throughout
    from reprojections
    window of_camera as (partition by dataset, camera)
),

pooled as (
    select
        dataset,
        camera,
        throughout,
        median(iou) as iou,
        median(refined_iou) as refined_iou,
        -- One episode's pose, since angles cannot be averaged one by one.
        quantile_disc({'move_m': camera_move_m, 'turn_deg': camera_turn_deg, 'pose': refined_pose}, 0.5) filter (has_moved) as better
    from judged
    where throughout is not null
    group by dataset, camera, throughout
)

select
    dataset,
    episode_index,
    camera,
    if(has_moved, 'camera-moved', 'joints') as variant,
    'medium' as severity,
    format('The drawn robot overlaps its mask by {:.2f}', iou) || if(
        has_moved,
        format(', and by {:.2f} with the camera moved by {:.1f} cm and {:.1f} degrees.', refined_iou, 100 * camera_move_m, camera_turn_deg),
        '. No camera pose nearby mends that.'
    ) as message
from judged
where (throughout is null and is_low and (has_moved or not can_fit)) or (throughout = 'calibration' and not can_fit)
union all by name
select
    dataset,
    camera,
    throughout as variant,
    'medium' as severity,
    format('The drawn robot overlaps its mask by {:.2f} throughout', iou) || if(
        throughout = 'calibration',
        format(', and by {:.2f} with the camera moved by {:.1f} cm and {:.1f} degrees.', refined_iou, 100 * better.move_m, better.turn_deg),
        '. No camera pose nearby mends that: check the calibration, the masks and the joints'' signs and units.'
    ) as message,
    if(throughout = 'calibration', format('# In the [reprojection] table of {}:{}pose = {}', toml_key(camera), chr(10), better.pose::varchar), null) as correction
from pooled
