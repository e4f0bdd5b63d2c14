/*
summary = "Each wrist camera follows the other arm."
explanation = """
Every frame is perfect, and the policy learns to steer one arm by the other's view. rayqc correlates each
wrist camera's motion with each arm's; the `pairing` view has the result, and `camera_arm_motion` the matrix
behind it.

An episode that is crossed against the rest of its dataset is excluded. A dataset that is crossed throughout
is consistent, and only wrong beside other data or on the robot, so its episodes get review. Motion cannot say
whether the cameras or the joint names are at fault, and rayqc exchanges nothing.
"""
remedy = "Watch one episode to see which labels are wrong, and exchange those; `rayqc export dataset --repair cameras-crossed` exchanges the cameras. Check the USB ports on the robot."
needs = "wrists"
repair = "exchange_cameras"

[settings]
min_evidence = { default = 6, help = "The `evidence` of the pairing view from which an episode is decided." }
*/
select
    dataset,
    episode_index,
    if(dataset_verdict = 'CROSSED' and verdict <> 'ALIGNED', 'dataset', 'episode') as variant,
    if(variant = 'dataset', 'medium', 'high') as severity,
    if(
        variant = 'dataset',
        format('Wrist cameras and arm labels disagree throughout the dataset (margin {:.2f}).', dataset_margin),
        format('Its wrist cameras follow the arms the other way round from the rest of the dataset (margin {:.2f}).', margin)
    ) as message,
    -- An aligned episode among crossed ones is the one that needs no exchange.
    to_json({'cameras': if(verdict = 'ALIGNED', [], cameras)})::varchar as repair
from pairing
join (select dataset, list(camera order by camera) as cameras from wrist_cameras group by dataset) using (dataset)
where verdict = 'CROSSED' or dataset_verdict = 'CROSSED'
