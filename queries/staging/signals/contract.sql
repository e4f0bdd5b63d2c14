-- One row per state or action dimension, as configured or inferred from names. Key: dataset, id.
create table contract as
with listed as (
    select
        declared.name as dataset,
        unnest(contract.dimensions, max_depth := 2)
    from stored_catalog
)

select *, feature || '[' || name || ']' as dimension
from listed
join (select dataset, robot from robots) using (dataset)
