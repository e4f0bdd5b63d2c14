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
        bool_or(state = 'unmeasured' or is_outdated) as is_any_undecoded,
        bool_or((state = 'unmeasured' or is_outdated) and not is_depth) as is_undecoded,
        bool_or(state = 'unmeasured' and indexed_frames is null and not is_embedded) as is_unindexed,
        bool_or(state = 'screened') as is_screened,
        bool_and(is_embedded) as is_only_embedded,
        bool_and(is_depth) as is_only_depth,
        count(*) as camera_count
    from clips
    group by dataset, episode_index
),

contracts as (
    select dataset, true as has_dimensions, bool_or(drives is not null) as has_pairs, count(distinct arm) as arm_count, arm_count > 0 as has_arms
    from contract
    group by dataset
),

lacks as (
    select
        dataset,
        episode_index,
        if(is_only_depth is null, 'there is no camera', file_lack) as camera_lack,
        case
            when rows.state is null then 'there are no rows'
            when rows.state = 'absent' then 'a data file is absent'
            when rows.state = 'unreadable' then 'a data file is unreadable'
            when rows.state = 'unmeasured' then 'a data file is not read'
            when rows.state = 'empty' then 'the episode has no rows'
        end as rows_lack,
        coalesce(rows_lack, if(rows.has_timestamps, null, 'the rows have no timestamps')) as timestamps_lack,
        coalesce(camera_lack, if(is_unindexed, 'a video is not indexed', null), if(is_only_embedded, 'pictures are not in videos', null)) as container_lack,
        coalesce(camera_lack, if(is_only_depth, 'not applicable to depth cameras', null), if(is_undecoded, 'a video is not decoded', null)) as samples_lack,
        coalesce(samples_lack, if(is_screened, 'a video is only screened', null)) as frames_lack,
        coalesce(
            rows_lack,
            if(has_dimensions, null, 'no state or action is known: add [signals] state = "..."'),
            if(measured.dataset is null, 'the signals are not measured', null)
        ) as signals_lack,
        coalesce(signals_lack, if(has_pairs, null, 'no action is known to drive a state: add [[signals.slices]] drives = ["..."]')) as pairs_lack,
        if(declared.is_lerobot, null, 'there is no LeRobot metadata') as metadata_lack,
        {
            'nothing': null::varchar,
            'metadata': metadata_lack,
            'rows': rows_lack,
            'timestamps': timestamps_lack,
            'container': container_lack,
            'lookup': coalesce(metadata_lack, container_lack, timestamps_lack),
            'episode statistics': if(
                dataset in (select dataset from episode_statistics group by dataset having count(distinct episode_index) >= 5),
                null,
                'fewer than five episodes have stored statistics'
            ),
            'signals': signals_lack,
            'pairs': pairs_lack,
            'lags': coalesce(pairs_lack, if(lagged.dataset is null, 'no joint with a known action moved, or the episode is too short', null)),
            'arms': coalesce(signals_lack, if(has_arms, null, 'no arm is known: add [arms.NAME] joints = ["..."]')),
            'motion': coalesce(samples_lack, signals_lack, if(unshown.dataset is null, null, 'packet sizes do not show the motion'), if(moved.dataset is null, 'too few frames with arm motion', null)),
            'wrists': case
                when pairing.verdict is null then if(
                    arm_count >= 2 and camera_count >= 2, 'the wrist cameras are not known: add [arms.NAME] camera = "..."', 'not applicable without two wrist cameras'
                )
                when pairing.verdict = 'UNKNOWN' then coalesce(samples_lack, signals_lack, if(is_screened, 'packet sizes do not show the motion', 'the motion does not tell'))
            end,
            'poses': extra_lacks.poses,
            'joint limits': extra_lacks.joint_limits,
            'headings': extra_lacks.headings,
            'masks': extra_lacks.masks,
            'answers': extra_lacks.answers,
            'pictures': coalesce(camera_lack, if(is_any_undecoded, 'a video is not decoded', null), if(is_screened, 'a video is only screened', null)),
            'frames': frames_lack,
            'scenes': frames_lack,
            'several scenes': coalesce(samples_lack, if(count(*) over (partition by dataset) < 3, 'it takes three episodes', null))
        } as lack
    from episodes
    join declared_datasets as declared using (dataset)
    left join cameras_of_episode using (dataset, episode_index)
    left join episode_rows as rows using (dataset, episode_index)
    join extra_lacks using (dataset, episode_index)
    left join contracts using (dataset)
    left join pairing using (dataset, episode_index)
    left join (select distinct dataset, episode_index from camera_arm_motion where has_moved) as moved using (dataset, episode_index)
    left join (
        select distinct dataset, episode_index from clips anti join video_lags using (dataset, episode_index, camera) where state = 'screened'
    ) as unshown using (dataset, episode_index)
    left join (select dataset, episode_index from episode_signals) as measured using (dataset, episode_index)
    left join (select distinct dataset, episode_index from joint_lags) as lagged using (dataset, episode_index)
)

select dataset, episode_index, needs, lack
from (select dataset, episode_index, lack.* from lacks)
unpivot include nulls (lack for needs in (columns(* exclude (dataset, episode_index))))
