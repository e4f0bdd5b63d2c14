-- One row per episode: a hash of the files that hold it, and one of its own measurements. Key: dataset, episode_index.
-- Adding an episode to a shared file changes only the first, and decoding a screened clip only the second.
create table episode_hashes as
with parts as (
    select dataset, episode_index, concat(camera, clip_id) as file, concat(camera, coalesce(checksum, list_sum(packet_bytes), clip_id)) as content
    from declared_clips
    left join decoded_clips using (clip_id)
    left join clip_packets using (clip_id)
    union all
    select dataset, episode_index, record_key::varchar, concat(rows, [{'name': each.name, 'mean': each.mean} for each in features if each.name not like '%index']::varchar)
    from stored_rows
)

select
    dataset,
    episode_index,
    left(md5(concat(length, list_sort(list(file))::varchar)), 16) as files_hash,
    left(md5(concat(length, list_sort(list(content))::varchar)), 16) as content_hash
from episodes
left join parts using (dataset, episode_index)
group by dataset, episode_index, length
