-- One row per dataset with video: how much of it is decoded, and what that showed of a quick audit's screen. Key: dataset.
-- `tested_clips` gave no cue and were decoded all the same. `missed_clips` are those of them with a fault.
create table screening as
select
    dataset,
    sum(coalesce(decoded_frames, indexed_frames, length, 0))::bigint as frames,
    sum(coalesce(decoded_frames, samples, 0))::bigint as decoded_frames,
    count(*) filter (state = 'screened') as screened_clips,
    count(*) filter (state = 'measured' and samples is not null and clip_id not in (select clip_id from suspect_frames)) as tested_clips,
    count(missed.clip_id) as missed_clips,
    coalesce(list(distinct camera order by camera) filter (missed.clip_id is not null), []) as blind_cameras
from clips
left join (select clip_id, count(*) as samples from sampled_frames group by clip_id) using (clip_id)
left join (select clip_id from screen_misses(findings)) as missed using (clip_id)
where state not in ('absent', 'unreadable')
group by dataset
