-- One row per frame that a quick audit sampled, with the columns of the table `frames`. Key: clip_id, frame_index.
-- They go once a full audit has decoded all of the dataset.
create view sampled_frames as
select * exclude (record_key, packet_bytes, packet_motion, packet_marks) from stored_screens
