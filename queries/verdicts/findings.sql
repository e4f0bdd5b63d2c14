-- One row per fault: the detections that no other explains. A null episode_index marks what belongs to no episode.
create view findings as
select * exclude (explained_by) from detections where explained_by is null
