-- One row per dataset, with the robot whose other datasets it is compared with. Key: dataset.
create table robots as
select declared.name as dataset, coalesce(contract.robot, 'dataset ' || declared.name) as robot, contract.robot is not null as is_named
from stored_catalog
