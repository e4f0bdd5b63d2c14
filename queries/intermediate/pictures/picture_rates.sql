-- One row per clip that steadily repeats its pictures: how many different ones it shows. Key: clip_id.
create table picture_rates as
with repeating as (
    select * from clip_pictures
    where clear_changes >= 5 and changes_after_repeat >= 0.7 * clear_changes
),

gaps as (
    select
        clip_id,
        min(frame_index, 200) as changes,
        list_transform(range(1, len(changes)), lambda place: changes[place + 1] - changes[place]) as gaps,
        list_median(gaps) as usual_gap,
        -- Longer gaps are pauses in the motion.
        list_avg(list_filter(gaps, lambda gap: gap <= 1.5 * usual_gap)) as frames_per_picture,
        len(list_filter(gaps, lambda gap: gap between usual_gap / 2 and 1.5 * usual_gap)) / len(gaps) as steady_share
    from picture_frames
    semi join repeating using (clip_id)
    where block_change >= 20
    group by clip_id
)

select dataset, episode_index, camera, clip_id, path, fps, frames, 1 / frames_per_picture as rate_share, fps * rate_share as pictures_per_s
from repeating
join gaps using (clip_id)
where usual_gap >= 2 and steady_share >= 0.6
