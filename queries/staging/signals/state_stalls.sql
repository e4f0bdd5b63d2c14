-- One row per run of rows in which a joint's state repeats one value while the action `id` moves.
-- Key: dataset, episode_index, id, row.
create view state_stalls as
select dataset, episode_index, rows, fps, unnest(stalls, max_depth := 2) from episode_signals
