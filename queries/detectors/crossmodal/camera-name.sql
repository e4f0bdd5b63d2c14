/*
summary = "A camera's name contradicts its motion."
explanation = """
A note: a camera named like a fixed one rides on an arm, or a wrist camera stays put while its arm moves.
Mixing such data with other datasets by camera name goes wrong. The `camera_mounts` view has each camera's
mount.
"""
remedy = "Look at the video, and rename the camera if it is to be trained on beside other datasets."
needs = "motion"
*/
select
    dataset,
    camera,
    mount as variant,
    'info' as severity,
    if(
        mount = 'arm',
        format('{} moves with the arm "{}" (correlation {:.2f}), though its name says that it is fixed.', camera, arm, correlation),
        format('{} seems fixed, though it is said to ride on the arm "{}".', camera, named_arm)
    ) as message
from camera_mounts
where (mount = 'arm' and named_arm is null and regexp_matches(camera, '(^|[._])(top|high|front|side|overhead|exterior|external|static|base)($|[._])', 'i'))
    or (mount = 'fixed' and named_arm is not null and regexp_matches(camera, 'wrist|hand|gripper', 'i'))
