/*
summary = "The state does not follow the action as it should."
explanation = """
A state moves as its action asks, a moment later. A joint is flipped when the two move against each other, and disagrees
when they share a direction too seldom. An episode is flagged when most of its joints have the state ahead of the action,
far behind it, or at another lag than in the dataset's other episodes. The `joint_lags` view has the evidence.

A flip or a lag that is clear, and that most other episodes do not have, excludes the episode.
"""
remedy = "Check the joint's sign and the order of the names; `rayqc export dataset --repair action-state-mismatch` negates it. For a lag, shift the actions or exclude the episode."
needs = "lags"
repair = "rescale"
explained_by = ["stale-feed"]

[settings]
min_flip_correlation = { default = 0.7, max = 1, help = "How strongly a flipped joint must move against its state." }
min_agreement = { default = 0.65, max = 1, help = "Least share of moving rows with one direction." }
clear_correlation = { default = 0.9, max = 1, help = "Correlation from which a flip or a lag is clear." }
clear_lag_s = { default = 0.4, help = "How far a clear lag is from the usual." }
max_lead_s = { default = 0.1, help = "How far the state may be ahead." }
max_lag_s = { default = 0.45, help = "How far it may be behind." }
max_unusual_lag_s = { default = 0.25, help = "How far an episode's lag may be from the usual." }
*/
with late as (
    select
        dataset,
        episode_index,
        rows,
        median(lag_s) as episode_lag_s,
        median(lag_s - usual_lag_frames / fps) as unusual_s,
        median(correlation) >= action_state_mismatch.clear_correlation(dataset)
            and abs(unusual_s) >= greatest(action_state_mismatch.clear_lag_s(dataset), 3 / fps) as is_clear,
        case
            when episode_lag_s < -greatest(action_state_mismatch.max_lead_s(dataset), 1 / fps) then 'state leads'
            when abs(unusual_s) > greatest(action_state_mismatch.max_unusual_lag_s(dataset), 2 / fps) then 'unusual lag'
            when episode_lag_s > action_state_mismatch.max_lag_s(dataset) then 'long lag'
        end as variant
    from joint_lags
    where correlation >= greatest(joint_lags.min_correlation(dataset), -opposite_correlation) and role <> 'hand'
        and moving_rows >= joint_lags.min_moving_s(dataset) * fps
    group by dataset, episode_index, rows, fps
    having variant is not null
),

joints as (
    select
        *,
        moving_rows >= 2 * joint_lags.min_moving_s(dataset) * fps as has_moved_long,
        -- A swing also looks reversed half a swing earlier or later, but no state follows at such a lag, unless all are late.
        -opposite_correlation > greatest(correlation, action_state_mismatch.min_flip_correlation(dataset)) and (
            opposite_lag_s between -1 / fps and action_state_mismatch.max_lag_s(dataset)
            or (opposite_lag_s > 0 and abs(opposite_lag_s - usual_lag_frames / fps) <= action_state_mismatch.max_unusual_lag_s(dataset))
            or abs(opposite_lag_s - episode_lag_s) <= action_state_mismatch.max_unusual_lag_s(dataset)
        ) is true and (role <> 'hand' or has_moved_long or -opposite_correlation >= action_state_mismatch.clear_correlation(dataset)) as is_flipped,
        avg(is_flipped::int) over (partition by dataset, id) as flipped_share
    from joint_lags
    left join (select dataset, episode_index, episode_lag_s from late) using (dataset, episode_index)
),

found as (
    select
        dataset, episode_index, rows, null as dimension, variant, null as repair, is_clear,
        format('The state is {:.2f} s {} its action; the dataset''s usual lag is {:.2f} s.', abs(episode_lag_s), if(episode_lag_s < 0, 'ahead of', 'behind'), episode_lag_s - unusual_s) as message
    from late
    union all
    select dataset, episode_index, rows, dimension, 'flipped', repair,
        -opposite_correlation >= action_state_mismatch.clear_correlation(dataset) and 2 * flipped_share < 1,
        format('{} moves against its state, with correlation {:.2f}.', dimension, opposite_correlation)
    from joints
    left join sign_repairs using (dataset, episode_index, id)
    where is_flipped
    union all
    select dataset, episode_index, rows, dimension, 'disagrees', null, false, format('{} and its state share a direction in {:.0f}% of moving rows.', dimension, 100 * agreement)
    from joints
    -- Out of step, sound joints disagree too.
    anti join late using (dataset, episode_index)
    where not is_flipped and role <> 'hand' and has_moved_long and agreement < action_state_mismatch.min_agreement(dataset)
)

select * exclude (rows), if(is_clear, 'high', 'medium') as severity, 0 as start_frame, rows as end_frame from found
