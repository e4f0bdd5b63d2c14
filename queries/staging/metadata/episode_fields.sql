-- One row per episode and column of the episode table that is no part of the format, such as an operator.
-- Key: dataset, episode_index, name.
create view episode_fields as
select dataset, episode_index, unnest(fields, max_depth := 2)
from (select declared.name as dataset, unnest(declared.episodes, max_depth := 2) from stored_catalog)
