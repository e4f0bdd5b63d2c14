-- One row per clip with decoded frames. Key: clip_id. `checksum` stays the same when only the file around it changes.
create table decoded_clips as
select clip_id, count(*) as frames, count(nullif(is_surplus, true)) as covered_rows, bit_xor((mean_gray * 1e6)::bigint * (frame_index + 1)) as checksum
from stored_frames
group by clip_id
