-- One row per clip that its screen clears, and that is decoded all the same to test the screen. Key: clip_id.
-- They are drawn by the hashes of their files, and from the same episodes for every camera.
/*
[settings]
share = { default = 0.01, max = 1, help = "Share of each camera's cleared clips, rounded up." }
*/
create table spot_checks as
select dataset, episode_index, camera, clip_id
from (select *, min(clip_id) over (partition by dataset, episode_index) as lot from clips semi join clip_packets using (clip_id))
anti join suspect_clips using (clip_id)
qualify row_number() over (partition by dataset, camera order by lot) <= ceil(spot_checks.share(dataset, camera) * count(*) over (partition by dataset, camera))
