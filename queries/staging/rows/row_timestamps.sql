-- One row per episode and data file, with the timestamps of its rows: null where they are LeRobot's own, row / fps.
-- Key: record_key, episode_index.
create view row_timestamps as
select record_key, episode_index, timestamps from stored_rows
