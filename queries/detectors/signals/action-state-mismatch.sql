/*
summary = "The state does not follow the action as it should."
explanation = """
Each action is smoothed and held against the state that it drives, as a position or, for deltas and
velocities, as a rate. The lag is where their speeds correlate best. Only joints that really move in the
episode have a say.

A joint is flipped when the two move against each other, and disagrees when they share a direction too seldom.
An episode is flagged when most of its joints have the state ahead of the action, far behind it, or at another
lag than in the dataset's other episodes. Each joint is held against its own usual lag, so slow fingers are no
fault.
"""
remedy = "Check the joint's sign and the order of the names; `rayqc export dataset --repair action-state-mismatch` negates it. For a lag, shift the actions or exclude the episode."
needs = "lags"
repair = "rescale"
explained_by = ["stale-feed"]

[settings]
min_motion_share = { default = 0.15, help = "A joint has a say if it moves this share of its range." }
min_rows = { default = 30, help = "Shortest episode in which a correlation is more than chance." }
min_flip_correlation = { default = 0.6, max = 1, help = "How strongly a flipped joint must move against its state." }
min_lone_flip_correlation = { default = 0.8, max = 1, help = "The same, if the joint follows its action in no episode." }
min_agreement = { default = 0.65, max = 1, help = "Least share of moving rows with one direction." }
max_lead_s = { default = 0.1, help = "How far the state may be ahead." }
max_lag_s = { default = 0.45, help = "How far it may be behind." }
max_unusual_lag_s = { default = 0.25, help = "How far an episode's lag may be from the usual." }
*/
with by_episode as (
    select
        dataset,
        episode_index,
        any_value(rows) as rows,
        count(*) as joints,
        median(lag_s) as lag_s,
        median(lag_s - usual_lag_frames / fps) as unusual_s,
        any_value(fps) as fps
    from joint_lags
    where correlation >= 0.6 and correlation > -opposite_correlation and role <> 'hand' and moving_rows >= 0.5 * fps
    group by dataset, episode_index
),

late as (
    select
        *,
        case
            when lag_s < -greatest(action_state_mismatch.max_lead_s(dataset), 1 / fps) then 'state leads'
            when abs(unusual_s) > greatest(action_state_mismatch.max_unusual_lag_s(dataset), 2 / fps) then 'unusual lag'
            when lag_s > action_state_mismatch.max_lag_s(dataset) then 'long lag'
        end as variant
    from by_episode
    where variant is not null
)

select
    dataset,
    episode_index,
    null as dimension,
    variant,
    'medium' as severity,
    0 as start_frame,
    rows as end_frame,
    null as repair,
    format('The state is {:.2f} s {} its action; the dataset''s usual lag is {:.2f} s.', abs(lag_s), if(lag_s < 0, 'ahead of', 'behind'), lag_s - unusual_s) as message
from late
union all
select
    dataset,
    episode_index,
    dimension,
    if(-opposite_correlation > correlation, 'flipped', 'disagrees') as variant,
    'medium',
    0,
    rows,
    if(variant = 'flipped', repair, null),
    if(
        variant = 'flipped',
        format('{} moves against its state, with correlation {:.2f}.', dimension, opposite_correlation),
        format('{} and its state share a direction in {:.0f}% of moving rows.', dimension, 100 * agreement)
    )
from joint_lags
left join sign_repairs using (dataset, episode_index, id)
left join (select dataset, episode_index, true as is_late from late) using (dataset, episode_index)
where (-opposite_correlation > correlation + 0.1 and -opposite_correlation >= if(
        usual_lag_frames is null, action_state_mismatch.min_lone_flip_correlation(dataset), action_state_mismatch.min_flip_correlation(dataset)
    ))
    -- Out of step, sound joints disagree too.
    or (is_late is null and role <> 'hand' and moving_rows >= fps and agreement < action_state_mismatch.min_agreement(dataset))
