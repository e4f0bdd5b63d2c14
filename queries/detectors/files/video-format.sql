/*
summary = "A video is not in the size, codec or pixel format that info.json declares."
explanation = """
Decoders go by the file, so a wrong codec or pixel format is only a note. Policies are built for the declared
size. An episode whose pictures differ in size from its camera's others cannot be batched with them.
"""
remedy = "Correct the camera's shape and info in meta/info.json, or re-encode the video."
needs = "container"
*/
with found as (
    select
        clips.dataset,
        episode_index,
        camera,
        path,
        clips.width || 'x' || clips.height as size,
        cameras.width || 'x' || cameras.height as declared_size,
        mode(size order by size is distinct from declared_size, size) over (partition by clips.dataset, camera) as usual_size,
        clips.codec,
        case
            when regexp_matches(cameras.codec, 'av0?1|aom', 'i') then 'av1'
            when regexp_matches(cameras.codec, '264|avc', 'i') then 'h264'
            when regexp_matches(cameras.codec, '265|hev|hvc', 'i') then 'hevc'
            when regexp_matches(cameras.codec, 'mp4v|mpeg-?4|xvid', 'i') then 'mpeg4'
            else lower(cameras.codec)
        end as declared_codec,
        clips.pixel_format,
        cameras.pixel_format as declared_pixel_format
    from clips
    join cameras using (dataset, camera)
    semi join (select dataset from declared_datasets where is_lerobot) using (dataset)
    where clips.codec is not null
),

differences as (
    select
        dataset,
        camera,
        path,
        unnest(['size', 'codec', 'pixel format']) as variant,
        unnest([usual_size, codec, pixel_format]) as observed,
        unnest([declared_size, declared_codec, declared_pixel_format]) as expected
    from found
)

select
    dataset,
    null::bigint as episode_index,
    camera,
    min(path) as path,
    variant,
    if(variant = 'size', 'medium', 'info') as severity,
    null as loader_effect,
    format('{} has {} {}; info.json declares {}.', min(path), variant, observed, expected) as message
from differences
where observed <> expected
group by dataset, camera, variant, observed, expected
union all
select dataset, episode_index, camera, path, 'odd size', 'high', null, format('{} is {}; the camera''s other videos are {}.', path, size, usual_size)
from found
where size <> usual_size
