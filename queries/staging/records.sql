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
    unusual_records.record_key is null or unusual_records.error is not null as is_stored,
    unusual_records.error,
    if(is_stored, null, failures.cause) as failure
from planned
left join unusual_records using (record_key)
left join failures using (record_key)
