-- One row per episode that the local image-text model has seen: its frames and its task as vectors. Key: dataset, episode_index.
create view embeddings as
select dataset, episode_index, task, picture, text from stored_embeddings
