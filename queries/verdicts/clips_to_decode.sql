-- One row per clip that a quick audit has yet to decode, and why. Key: dataset, episode_index, camera.
-- No finding about pictures rests on samples, and no screen is trusted where it has missed a fault.
create view clips_to_decode as
with reasons as (
    select *, 1 as rank from first_choice
    union all
    select dataset, episode_index, screened.camera, 'finding to confirm', 2
    from (from clips where state = 'screened') as screened
    join detections as found using (dataset, episode_index)
    join rules using (dataset, rule)
    where coalesce(found.camera = screened.camera, true) and severity <> 'info' and not is_waived
        and (needs in ('scenes', 'several scenes', 'motion', 'wrists') or rule in ('frames-missing', 'video-shifted', 'joined-episodes', 'wrong-task'))
    union all
    select dataset, episode_index, camera, 'screen proved blind', 3 from detections where rule = 'not-measured' and variant = 'blind screen'
)

select dataset, episode_index, camera, arg_min(reason, rank) as reason from reasons group by dataset, episode_index, camera
