-- One row per feature of info.json. Key: dataset, key.
create table features as
select
    declared.name as dataset,
    unnest(declared.features, max_depth := 2)
from stored_catalog
