-- No rows: the owners of a rule that yields its frames to no other.
create view no_findings as
select dataset, episode_index, camera, 0 as start_frame, 0 as end_frame
from clips
where false
