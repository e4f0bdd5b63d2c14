-- One row per row of the task table. Key: dataset, position.
create table tasks as
select
    declared.name as dataset,
    generate_subscripts(declared.tasks, 1) - 1 as position,
    unnest(declared.tasks, max_depth := 2)
from stored_catalog
