-- One row per reason why the official loader would stop on a dataset or be misled by it. Waivers do not count here.
-- `row` is the first row that fails, counted in the whole dataset, where a row can be named.
create table loader_failures as
with reasons as (
    select dataset, episode_index, start_frame, rule, message, loader_effect, null::double as tolerance_s
    from detections
    where loader_effect is not null and rule not in ('timestamps', 'frame-lookup')
    union all
    select dataset, episode_index, first_row, 'frame-lookup', consequence, loader_effect, tolerance_s
    from episode_lookups
)

select
    reasons.*,
    coalesce(episode_rows.position, episode_rows.from_index) + coalesce(start_frame, 0) as row
from reasons
semi join (select dataset from declared_datasets where is_lerobot) using (dataset)
left join episode_rows using (dataset, episode_index)
