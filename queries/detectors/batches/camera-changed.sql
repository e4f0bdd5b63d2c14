/*
summary = "A camera is mirrored, turned or knocked out of place, compared with most episodes."
explanation = """
A policy learns where things are in the picture. What stays still in an episode is held against the camera's usual view,
mirrored, turned and shifted. It takes a camera whose episodes agree on that view. A rotation tag that differs counts too,
since some decoders heed it and others do not.
"""
remedy = "Look at the frames, and fix the camera's mount. A policy can do with a moved camera if there are enough episodes of each place."
needs = "several scenes"
explained_by = ["interleaved"]
in_reference = false
*/
select dataset, episode_index, camera, trait as variant, 'medium' as severity, 0 as start_frame, length as end_frame, 'none' as treatment, description as message
from batches
join episodes using (dataset, episode_index)
where batch > 0 and trait in ('mirrored', 'turned', 'moved', 'rotation tag')
