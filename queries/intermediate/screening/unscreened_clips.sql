-- One row per clip that only decoding can judge: its keyframes are far apart, or it is in no MP4, or much of it is
-- suspect. Key: dataset, episode_index, camera.
create view unscreened_clips as
select dataset, episode_index, camera, 'no screen' as reason from clips where state = 'unmeasured' or is_outdated
