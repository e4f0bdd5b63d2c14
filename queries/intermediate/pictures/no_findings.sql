-- No rows: what a rule has `intervals` take out, since it detects by itself.
create view no_findings as
select dataset, episode_index, camera, 0 as start_frame, 0 as end_frame
from clips
where false
