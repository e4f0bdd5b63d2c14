-- One row per episode and dimension of the contract. Key: dataset, episode_index, id.
create table dimension_shapes as
select
    shapes.*,
    valid_rows / rows as valid_ratio
from (select dataset, episode_index, rows, fps, unnest(dimensions, max_depth := 2) from episode_signals) as shapes
