-- One row per dataset: the extra checks as configured. Key: dataset.
create table extras as
select declared.name as dataset, extras.chains, extras.poses, extras.turn, extras.lenses, extras.instruction_camera, extras.clip_s
from stored_catalog
