-- One row per episode of a dataset in which two arms each have a wrist camera. Key: dataset, episode_index.
--
-- ALIGNED: each camera follows its own arm. CROSSED: it follows the other. UNKNOWN: the evidence is thin.
-- `margin` is how much better the cameras correlate with their own arms than with the other; `evidence` is the same by
-- significance, and by chance stays within about 5 of 0. The `dataset_` columns pool all of a dataset's episodes.
/*
[settings]
min_camera_evidence = { default = 1, help = "What each camera must contribute when both arms move." }
max_idle_dissent = { default = 3, help = "How far the other camera may contradict when one arm rests." }
min_episodes = { default = 8, help = "Among this many episodes or more, decided ones are chance unless they are:" }
min_decided_share = { default = 0.15, max = 1, help = "this share of all." }
*/
create table pairing as
with wrists as (select dataset, arm as own_arm, camera from wrist_cameras),

by_camera as (
    select
        dataset,
        episode_index,
        any_value(frames_used) as frames_used,
        count(*) filter (has_moved) as moving_arms,
        sum(if(arm = own_arm, 1, -1) * evidence) as evidence,
        sum(if(arm = own_arm, 1, -1) * (speed_correlation + if(shift_evidence > 0, shift_correlation, speed_correlation)) / 2) filter (has_moved) as margin
    from camera_arm_motion
    join wrists using (dataset, camera)
    semi join (select dataset, own_arm as arm from wrists) using (dataset, arm)
    group by dataset, episode_index, camera
),

by_episode as (
    select
        dataset,
        episode_index,
        min(frames_used) as frames_used,
        avg(margin) as margin,
        sum(evidence) / sqrt(greatest(max(moving_arms), 1)) as evidence,
        max(moving_arms) as moving_arms,
        -- Two cameras that both follow one arm are not crossed, nor aligned.
        if(sum(evidence) > 0, min(evidence), -max(evidence)) as weaker_camera
    from by_camera
    group by dataset, episode_index
    having count(*) = 2
),

judged as (
    select
        dataset,
        episode_index,
        case
            when abs(evidence) >= cameras_crossed.min_evidence(dataset)
                and weaker_camera > if(moving_arms = 2, pairing.min_camera_evidence(dataset), -pairing.max_idle_dissent(dataset))
                then if(evidence > 0, 'ALIGNED', 'CROSSED')
            else 'UNKNOWN'
        end as verdict,
        margin,
        coalesce(frames_used, 0) as frames_used,
        evidence
    from episodes
    semi join wrists using (dataset)
    left join by_episode using (dataset, episode_index)
),

settled as (
    select * replace (if(
        count(evidence) over of_dataset >= pairing.min_episodes(dataset)
            and count(*) filter (verdict <> 'UNKNOWN') over of_dataset < pairing.min_decided_share(dataset) * count(evidence) over of_dataset,
        'UNKNOWN',
        verdict
    ) as verdict)
    from judged
    window of_dataset as (partition by dataset)
)

select
    *,
    case
        when count(*) filter (verdict = 'CROSSED') over of_dataset > count(*) filter (verdict = 'ALIGNED') over of_dataset
            and sum(evidence) over of_dataset / sqrt(count(evidence) over of_dataset) <= -cameras_crossed.min_evidence(dataset) then 'CROSSED'
        when count(*) filter (verdict = 'ALIGNED') over of_dataset > 0
            and sum(evidence) over of_dataset / sqrt(count(evidence) over of_dataset) >= cameras_crossed.min_evidence(dataset) then 'ALIGNED'
        else 'UNKNOWN'
    end as dataset_verdict,
    avg(margin) over of_dataset as dataset_margin
from settled
window of_dataset as (partition by dataset)
order by dataset, episode_index
