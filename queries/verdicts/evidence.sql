-- One row per episode and kind of evidence that a rule can need. Key: dataset, episode_index, needs.
-- `lack` says why the episode does not have it, and is null if it does.
create table evidence as
with cameras_of_episode as (
    select
        dataset,
        episode_index,
        min(case state
            when 'absent' then 'a video is absent'
            when 'unreadable' then 'a video is unreadable'
        end) as file_lack,
        bool_or(state = 'unmeasured' and not is_depth) as is_undecoded,
        bool_or(state = 'unmeasured' and indexed_frames is null) as is_unindexed,
        bool_and(is_depth) as is_only_depth
    from clips
    group by dataset, episode_index
),

lacks as (
    select
        dataset,
        episode_index,
        if(is_only_depth is null, 'there is no camera', file_lack) as camera_lack,
        {
            'nothing': null::varchar,
            'container': coalesce(camera_lack, if(is_unindexed, 'a video is not indexed', null)),
            'frames': coalesce(
                camera_lack,
                if(is_only_depth, 'not applicable to depth cameras', null),
                if(is_undecoded, 'a video is not decoded', null)
            )
        } as lack
    from episodes
    left join cameras_of_episode using (dataset, episode_index)
)

select dataset, episode_index, needs, lack
from (select dataset, episode_index, lack.* from lacks)
unpivot include nulls (lack for needs in (columns(* exclude (dataset, episode_index))))
