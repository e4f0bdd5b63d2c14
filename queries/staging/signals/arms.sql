-- One row per arm, with the wrist camera that is said to ride on it. Key: dataset, arm.
create table arms as
select dataset, name as arm, camera
from (select declared.name as dataset, unnest(contract.arms, max_depth := 2) from stored_catalog)
