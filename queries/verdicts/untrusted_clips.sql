-- One row per screened clip of a camera and codec on which the screen has missed a fault, as a finding. Key: clip_id.
create view untrusted_clips as
select
    'not-measured' as rule, dataset, episode_index, camera, path, 'suspect' as variant, 'unmeasured' as kind, 'medium' as severity,
    format('Not measured: the quick screen missed a fault of this camera, and {} has not been decoded.', path) as message
from clips
semi join screen_misses using (dataset, camera, codec)
where state = 'screened'
