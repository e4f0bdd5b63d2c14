-- One row per episode that the official loader gets wrong or stops on, even if it is given a list of episodes and the
-- `tolerance_s` that is advised. Key: dataset, episode_index.
create view misread_episodes as
with own as (
    select dataset, episode_index, rule
    from loader_failures
    where episode_index is not null and (loader_effect = 'misleads' or tolerance_s is null)
),

shared as (
    -- A fault of the whole dataset is reported once, where it starts.
    select dataset, episode_rows.episode_index, rule
    from loader_failures
    join episode_rows using (dataset)
    where loader_failures.episode_index is null and loader_effect = 'misleads' and case rule
        when 'episode-order' then episode_rows.episode_index <> table_position
        -- With a list, v3.0 finds an episode's rows by their index, and v2 by the episode's own file.
        when 'row-order' then is_v3 and (coalesce(first_index, position) <> from_index or index_break_row is not null)
        else rule = 'task-lookup'
    end
)

select dataset, episode_index, min(rule) as rule
from (from own union all from shared)
group by dataset, episode_index
