-- One row per clip: the smallest fingerprints of its frames. Key: clip_id.
-- A mark and its frame share one integer, `mark << 25 | frame`, which compares far faster than a pair.
create table footage_marks as
select clip_id, min((fingerprint >> 10 << 25) | (frame_index & ((1 << 25) - 1)), 48) as marks
from picture_frames
where fingerprint is not null
group by clip_id
