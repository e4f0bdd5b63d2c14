-- One row per episode and feature whose statistics the dataset stores, with a list item for each dimension.
-- Key: dataset, episode_index, feature.
create view episode_statistics as
select dataset, episode_index, feature, min, max, mean, std from stored_statistics
