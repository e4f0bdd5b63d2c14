-- One row per dataset with arms. Key: dataset.
create table arm_norms as
select
    dataset,
    nullif(quantile_disc(list_max(list_transform(arms, lambda arm: arm.brisk_speed)), 0.6), 0) as brisk_speed
from episode_signals
anti join (from episode_scales where is_in_other_units and side = 'state') using (dataset, episode_index)
where len(arms) > 0
group by dataset
