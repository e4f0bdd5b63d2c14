-- One row per clip that a quick audit screened: each frame's size in bytes, and as a share of the keyframes around it.
-- Key: clip_id.
create view clip_packets as
select clip_id, packet_bytes, packet_motion, packet_marks from stored_screens where packet_bytes is not null
