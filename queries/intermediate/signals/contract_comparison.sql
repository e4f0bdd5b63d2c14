-- One row per dataset and dimension, beside what most datasets with that dimension have. Key: dataset, id.
-- It shows where joint order, units or ranges differ among datasets that might be trained on together.
create view contract_comparison as
with described as (
    select
        dataset,
        id,
        side,
        name,
        index,
        role,
        arm,
        action_kinds.kind,
        low,
        high,
        max(greatest(abs(low), abs(high))) filter (role = 'joint') over (partition by dataset, feature) as reach,
        coalesce(unit, if(role = 'joint' and is_rate is not true, case
            when reach <= 7 then 'like rad' when reach <= 400 then 'like deg or percent' else 'like ticks'
        end, null)) as unit,
        if(regexp_full_match(name, '\d+'), dimension, name) as identity
    from dimension_ranges
    left join action_kinds using (dataset, id)
)

select
    * exclude (reach, identity),
    count(*) over alike as datasets,
    min(index) over alike = max(index) over alike as has_one_position,
    min(unit) over alike = max(unit) over alike as has_one_unit,
    max(low) over alike <= min(high) over alike as do_ranges_overlap
from described
window alike as (partition by side, identity)
