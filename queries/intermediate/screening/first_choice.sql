-- One row per clip that a quick audit decodes before any rule has run, and why. Key: dataset, episode_index, camera.
create view first_choice as
from unscreened_clips
union all
select dataset, episode_index, camera, reason
from clips
join (select clip_id, 'suspect' as reason from suspect_clips union all select clip_id, 'spot check' from spot_checks) using (clip_id)
where state = 'screened'
