-- One row per state or action dimension: the contract, with what the data added to it. Key: dataset, id.
create table signal_contract as
select
    own.dataset,
    own.id,
    own.side,
    own.feature,
    own.index,
    own.name,
    own.role,
    own.is_angle,
    own.unit,
    if(own.side = 'state', own.kind, action_kinds.kind) as kind,
    driven.dimension as drives,
    own.arm,
    arms.camera as arm_camera,
    own.mask,
    own.source_column,
    coalesce(ranges.is_discrete, false) as is_discrete,
    ranges.low,
    ranges.high
from contract as own
left join action_kinds using (dataset, id)
left join (select dataset, id, is_discrete, low, high from dimension_ranges) as ranges using (dataset, id)
left join arms using (dataset, arm)
left join contract as driven on own.dataset = driven.dataset and own.drives = driven.id
order by own.dataset, own.id
