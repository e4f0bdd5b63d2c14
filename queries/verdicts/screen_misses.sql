-- One row per picture fault that decoding found in a clip whose samples gave no cue of it.
create table screen_misses as
select dataset, episode_index, camera, clip_id, codec, rule
from rule_findings
join rules using (dataset, rule)
join clips using (dataset, episode_index, camera)
semi join clip_packets using (clip_id)
anti join suspect_frames using (clip_id)
where state = 'measured' and severity <> 'info'
    and (needs in ('pictures', 'frames', 'scenes') and rule <> 'same-view' or (rule = 'frames-missing' and variant = 'damaged'))
