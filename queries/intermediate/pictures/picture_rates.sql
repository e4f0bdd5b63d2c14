-- One row per clip that steadily repeats its pictures: how many different ones it shows. Key: clip_id.
/*
[settings]
min_changes = { default = 5, help = "Fewest clear changes of the picture." }
min_repeat_share = { default = 0.7, max = 1, help = "Least share of them that follow a repeat." }
max_gap_factor = { default = 1.5, help = "A gap between changes over this many usual ones is a pause in the motion." }
min_steady_share = { default = 0.6, max = 1, help = "Least share of the gaps that are near the usual." }
*/
create table picture_rates as
with gaps as (
    select
        clip_id,
        min(frame_index, 200) as changes,
        [changes[place + 1] - changes[place] for place in range(1, len(changes))] as gaps,
        list_median(gaps) as usual_gap,
        list_filter(gaps, lambda gap: gap between usual_gap / 2 and picture_rates.max_gap_factor(dataset, camera) * usual_gap) as steady
    from picture_frames
    semi join (
        from clip_pictures
        where state = 'measured' and clear_changes >= picture_rates.min_changes(dataset, camera) and repeat_share >= picture_rates.min_repeat_share(dataset, camera)
    ) using (clip_id)
    where block_change >= clip_pictures.min_clear_change(dataset, camera)
    group by clip_id, dataset, camera
)

select dataset, episode_index, camera, clip_id, path, fps, frames, 1 / list_avg(steady) as rate_share, fps * rate_share as pictures_per_s
from clip_pictures
join gaps using (clip_id)
where usual_gap >= 2 and len(steady) >= picture_rates.min_steady_share(dataset, camera) * len(gaps)
