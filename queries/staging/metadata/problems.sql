-- One row per deviation that a reader met in a dataset's metadata.
create table problems as
select
    declared.name as dataset,
    declared.version,
    unnest(declared.problems, max_depth := 2)
from stored_catalog
