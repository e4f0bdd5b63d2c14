-- One row per unit of work that the catalog asks for. Key: record_key.
-- `error` is damage in the file. `failure` is why the last try at a missing record failed.
create table records as
with planned as (
    select
        declared.name as dataset,
        unnest(records, max_depth := 2)
    from stored_catalog
),

failures as (
    select
        record_key,
        arg_max(cause, run_id) as cause
    from stored_failures
    group by record_key
)

select
    planned.dataset,
    planned.record_key,
    planned.table_name,
    planned.path,
    planned.clip_id,
    planned.episode_index,
    planned.camera,
    stored_exceptions.record_key is null or stored_exceptions.error is not null as is_stored,
    stored_exceptions.error,
    if(is_stored, null, failures.cause) as failure
from planned
left join stored_exceptions using (record_key)
left join failures using (record_key)
