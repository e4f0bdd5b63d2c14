-- One row per frame and numeric signal of LeRobot's scores/<name>.parquet. Key: dataset, name, signal, episode_index, frame_index.
create view scores as
select dataset, name, signal, episode_index, unnest(frames) as frame_index, unnest("values") as value
from stored_scores
