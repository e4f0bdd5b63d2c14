-- One row per feature of meta/stats.json, with a list item for each dimension. Key: dataset, feature.
create table declared_statistics as
select
    declared.name as dataset,
    unnest(declared.statistics, max_depth := 2)
from stored_catalog
