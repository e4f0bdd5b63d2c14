-- One row per state or action dimension: the contract, with what the data added to it. Key: dataset, id.
create table signal_contract as
select
    dataset, id, side, feature, index, name, role, is_angle, unit,
    coalesce(action_kinds.kind, contract.kind) as kind,
    driven as drives,
    confidence, arm, camera as arm_camera, mask, source_column,
    is_discrete is true as is_discrete,
    low, high
from contract
left join action_kinds using (dataset, id)
left join (select dataset, id, is_discrete, low, high from dimension_ranges) using (dataset, id)
left join arms using (dataset, arm)
left join (select dataset, id as drives, dimension as driven from contract) using (dataset, drives)
order by dataset, id
