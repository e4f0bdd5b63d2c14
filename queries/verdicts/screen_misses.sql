-- One row per clip in which decoding found a picture fault, though its samples gave no cue of one.
-- `found` names a table of the rules' results.
create macro screen_misses(found) as table
select distinct dataset, camera, clip_id, codec
from query_table(found)
join rules using (dataset, rule)
join clips using (dataset, episode_index, camera)
semi join clip_packets using (clip_id)
anti join suspect_frames using (clip_id)
where state = 'measured' and severity <> 'info'
    and (needs in ('pictures', 'frames', 'scenes') and rule <> 'same-view' or (rule = 'frames-missing' and variant = 'damaged'))
