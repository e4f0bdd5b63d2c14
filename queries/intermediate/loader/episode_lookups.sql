-- One row per episode whose rows the official loader cannot pair with their frames. Key: dataset, episode_index.
-- `tolerance_s` is the least that lets it read on, rounded up to two digits; null if none does.
create table episode_lookups as
with v2_steps as (
    -- LeRobot 0.3.3 also refuses, on opening, a step between timestamps that is not 1 / fps.
    select
        rows.dataset,
        rows.episode_index,
        list_transform(
            range(1, rows.rows), lambda row: abs(try_cast(timestamps[row + 1] as float) - try_cast(timestamps[row] as float) - 1 / fps)
        ) as errors_s,
        frame_lookup.tolerance_s(rows.dataset) as limit_s,
        list_position(list_transform(errors_s, lambda error_s: coalesce(error_s > limit_s, true)), true) as first_row
    from episode_rows as rows
    join row_timestamps using (record_key, episode_index)
    where is_lerobot and not is_v3 and timestamps is not null
),

failures as (
    select dataset, episode_index, camera, backend, first_row, raises, wrong_frames, max_error_s
    from frame_lookups
    union all
    select dataset, episode_index, null, null, first_row, true, 0, list_max(errors_s)
    from v2_steps
    where first_row is not null
),

by_episode as (
    select
        dataset,
        episode_index,
        min(first_row) as first_row,
        first(camera order by first_row, camera) as camera,
        if(count(distinct backend) = 1 and count(backend) = count(*), any_value(backend), null) as backend,
        if(bool_or(raises), 'stops', 'misleads') as loader_effect,
        max(wrong_frames) as wrong_frames,
        max(max_error_s) as max_error_s
    from failures
    group by dataset, episode_index
)

select
    *,
    case when isfinite(max_error_s) and max_error_s > 0 and loader_effect = 'stops' then
        printf('%.2g', (floor(max_error_s / pow(10, floor(log10(max_error_s)) - 1) + 1e-3) + 1) * pow(10, floor(log10(max_error_s)) - 1))::double
    end as tolerance_s,
    format('The official loader, with {}, ', coalesce('the ' || backend || ' backend', 'either backend')) || case
        when loader_effect = 'misleads' then format('silently gives {} rows a wrong frame, from row {}.', wrong_frames, first_row)
        when tolerance_s is null then format('fails from row {}, and no tolerance_s helps: a row asks for a frame that the file does not have.', first_row)
        else format('fails from row {}. It needs tolerance_s={:g}', first_row, tolerance_s)
            || if(wrong_frames > 0, format(', and then gives {} rows a neighbouring frame.', wrong_frames), '.')
    end as consequence
from by_episode
