-- One row per result of a rule, after arbitration. Each rule detects by itself; only this view weighs one against another.
--
-- Waivers and dismissals come first. A detection is then `explained_by` another if its rule's header allows that, and the other is
-- unwaived, at least as severe, and covers it on the same camera or joint. So explaining changes no status.
-- A detection that has a repair is never explained away.
-- `implied_status` is what it alone would give its episode; a higher `weight` is worse.
-- `treatment` is what `export dataset` does about it: mend it, cut its frames, drop its episode, or none of these.
create table detections as
with untrusted as (
    -- Where a quick audit's screen has missed a fault, it clears nothing.
    select
        'not-measured' as rule, dataset, episode_index, camera, path, 'blind screen' as variant, 'unmeasured' as kind, 'medium' as severity,
        format('Not measured: the screen missed a fault of this camera, and {} has not been decoded.', path) as message
    from clips
    semi join screen_misses(rule_findings) using (dataset, camera, codec)
    where state = 'screened'
),

numbered as materialized (
    select
        found.* replace (coalesce(kind, 'defect') as kind, coalesce(message, summary) as message, coalesce(found.remedy, rules.remedy) as remedy),
        explained_by as explainers,
        covers_episode,
        mended_by_export,
        case
            when coalesce(kind, 'defect') = 'defect' and severity in ('high', 'critical') then 'FAIL'
            when kind = 'incomplete' then 'INCOMPLETE'
            when kind in ('unreadable', 'unmeasured') then 'UNKNOWN'
            when severity = 'medium' then 'WARN'
            else 'PASS'
        end as implied_status,
        10 * list_position(['PASS', 'WARN', 'UNKNOWN', 'INCOMPLETE', 'FAIL'], implied_status)
            + list_position(['info', 'medium', 'high', 'critical'], severity) as weight,
        row_number() over () as detection_id
    from (from rule_findings union all by name from untrusted) as found
    join rules using (dataset, rule)
),

waived as (
    select detection_id, min(reason) as waiver_reason
    from (
        select detection_id, waivers.reason
        from numbered as found
        join waivers using (dataset, rule)
        where (waivers.episodes is null or found.episode_index in waivers.episodes)
            and (waivers.camera is null or ends_with('.' || found.camera, '.' || waivers.camera))
            and (waivers.variant is null or waivers.variant = found.variant)
        union all
        select detection_id, 'Dismissed in review.' from with_decisions(numbered) where decision.value = 'dismiss'
        union all
        select detection_id, 'The task text was corrected in review.'
        from numbered
        semi join (from decisions where subject = 'task' and holds) using (dataset, episode_index)
        where rule in ('wrong-task', 'task-text', 'instruction-mismatch')
    )
    group by detection_id
),

joints as (
    -- An action and the state that it drives are one joint.
    select dataset, dimension, min(coalesce(drives, id)) as joint from contract group by dataset, dimension
),

found as materialized (
    select *, waiver_reason is not null as is_waived
    from numbered
    left join waived using (detection_id)
    left join joints using (dataset, dimension)
),

explained as (
    select own.detection_id, first(cause.rule order by cause.weight desc, list_position(own.explainers, cause.rule)) as explained_by
    from (select *, unnest(explainers) as explainer from found where not (is_reference(dataset) and rule in ('exposure', 'blur', 'freeze'))) as own
    join found as cause on own.dataset = cause.dataset and own.episode_index = cause.episode_index and own.explainer = cause.rule
    where not cause.is_waived and cause.weight >= own.weight and own.repair is null
        and (cause.camera is null or cause.camera = own.camera)
        and coalesce(cause.joint = own.joint, cause.dimension = own.dimension, true)
        -- A fault's own first and last steps lie a frame or two outside it.
        and (cause.covers_episode or cause.start_frame is null or coalesce(
            own.start_frame >= cause.start_frame - 2 and own.end_frame <= cause.end_frame + 2, cause.dimension = own.dimension
        ))
    group by own.detection_id
),

-- The reference gives each frame to the first of black, exposure, blur and freeze whose interval holds it.
contenders as materialized (
    select *, detection_id::varchar as claim from found where is_reference(dataset) and rule in ('black', 'exposure', 'blur', 'freeze')
),

claimed as materialized (
    select rule, dataset, episode_index, camera, clip_id, claim as variant, frame_index, timestamp_ns, frame_end_ns, 1 as value
    from contenders
    join picture_frames using (dataset, episode_index, camera)
    where rule <> 'black' and frame_index >= start_frame and frame_index < end_frame
),

before_exposure as (select dataset, episode_index, camera, start_frame, end_frame from contenders where rule = 'black' and not is_waived),
exposure_frames as (from unowned(claimed, before_exposure) where rule = 'exposure'),
exposure_owns as materialized (from intervals(exposure_frames, exposure.min_duration_s(dataset, camera), 0)),

before_blur as (from before_exposure union all by name from exposure_owns where variant::bigint not in (select detection_id from waived)),
blur_frames as (from unowned(claimed, before_blur) where rule = 'blur'),
blur_owns as materialized (from intervals(blur_frames, blur.min_duration_s(dataset, camera), 0)),

before_freeze as (from before_blur union all by name from blur_owns where variant::bigint not in (select detection_id from waived)),
freeze_frames as (from unowned(claimed, before_freeze) where rule = 'freeze'),

owned as (
    select variant::bigint as detection_id, start_frame, end_frame, start_ns, end_ns, bad_frames, duration_s
    from (from exposure_owns union all from blur_owns union all from intervals(freeze_frames, "freeze".min_duration_s(dataset, camera), 0))
),

disowned as (
    select own.detection_id, first(cause.rule order by list_position(['black', 'exposure', 'blur'], cause.rule)) as explained_by
    from (select * from contenders anti join owned using (detection_id)) as own
    join contenders as cause using (dataset, episode_index, camera)
    where own.rule <> 'black' and cause.rule not in (own.rule, 'freeze') and not cause.is_waived and cause.weight >= own.weight
        and own.start_frame < cause.end_frame and cause.start_frame < own.end_frame
    group by own.detection_id
),

-- Of episodes that are copies of each other, the one that is best by all else is no duplicate.
standings as (
    select dataset, episode_index, max(weight) as standing
    from found
    where twin_group is null and not is_waived and implied_status <> 'PASS'
    group by dataset, episode_index
),

keepers as (
    select first(detection_id order by is_waived, coalesce(standing // 10, 0), episode_index) as detection_id
    from found
    left join standings using (dataset, episode_index)
    where twin_group is not null
    group by dataset, rule, twin_group
)

select
    dataset,
    episode_index,
    camera,
    dimension,
    rule,
    variant,
    kind,
    severity,
    coalesce(owned.start_frame, found.start_frame) as start_frame,
    coalesce(owned.end_frame, found.end_frame) as end_frame,
    coalesce(owned.start_ns, found.start_ns, try_cast(round(found.start_frame / fps * 1e9) as bigint)) as start_ns,
    coalesce(owned.end_ns, found.end_ns, try_cast(round(found.end_frame / fps * 1e9) as bigint)) as end_ns,
    message || if(
        owned.bad_frames < found.end_frame - found.start_frame, format(' An earlier rule owns frames of it; this part lasts {:.2f} s.', owned.duration_s), ''
    ) as message,
    is_waived,
    waiver_reason,
    least(owned.bad_frames, found.bad_frames) as bad_frames,
    path,
    loader_effect,
    tolerance_s,
    correction,
    remedy,
    case
        when is_waived or implied_status = 'PASS' then null
        when treatment is not null then treatment
        when mended_by_export and implied_status = 'WARN' then 'mend'
        when found.start_frame < found.end_frame and not covers_episode then 'cut'
        when implied_status = 'WARN' then 'none'
        else 'drop'
    end as treatment,
    repair,
    other_dataset,
    other_episode,
    implied_status,
    weight,
    explained_by
from found
anti join keepers using (detection_id)
join (select dataset, fps from declared_datasets) using (dataset)
left join owned using (detection_id)
left join (from explained union all from disowned) using (detection_id)
order by dataset, episode_index, camera, start_frame, rule, variant, dimension, message
