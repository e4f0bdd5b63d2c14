/*
summary = "The logged end-effector pose is not where the joints put it."
explanation = """
Needs [kinematics.ARM] with a URDF. Most mismatches are a convention and no fault, so rayqc first looks for the
simplest reading under which the dataset agrees: a tool offset, a base frame, joint signs, units, or the order of
the rotation. That is one finding for the dataset, with the lines to add.

An episode is flagged only for the error that remains. If another reading explains that episode alone, the finding
names it. A position that is off with nothing else to explain it is `drift`.
"""
remedy = "Add a dataset's correction to the configuration. For an episode, check how the arm was calibrated that day."
needs = "poses"

[settings]
max_position_error_m = { default = 0.005, help = "Largest distance between the two poses, at rest." }
max_rotation_error_deg = { default = 2, help = "Largest angle between them, at rest." }
max_delay_rows = { default = 1, help = "By how many rows' motion they may differ too, for being read at different times; unless the other episodes never do." }
min_duration_s = { default = 0.3, help = "Shortest fault." }
*/
with blamed as (
    select
        fk_episodes.*,
        -- A shift of one episode is a drift, whichever frame it is put down to.
        if(
            turned_frames = 0 and own_fitted.joint_signs = fitted.joint_signs and own_fitted.position_unit = fitted.position_unit
                and own_fitted.joint_unit = fitted.joint_unit and fk_episodes.position_error_m < 0.05,
            [],
            reading_changes(fitted, own_fitted, names)
        ) as own_changes
    from fk_episodes
    join declared_datasets using (dataset)
    join fk_corrections using (dataset, arm)
    join (select dataset, episode_index, arm, own_fitted from arm_kinematics) using (dataset, episode_index, arm)
    where is_explained and bad_frames >= greatest(fk_mismatch.min_duration_s(dataset) * fps, 1)
)

select
    dataset,
    episode_index,
    'arm ' || arm as dimension,
    coalesce(own_changes[1].variant, if(turned_frames = 0, 'drift', 'unexplained')) as variant,
    'medium' as severity,
    start_frame,
    end_frame,
    bad_frames,
    format(
        'The pose of arm {} is off by up to {:.1f} mm{}{}.',
        arm, 1000 * position_error_m, coalesce(format(' and {:.1f} degrees', rotation_error_deg), ''),
        if(len(own_changes) = 0, '', ': in this episode ' || array_to_string([change.words for change in own_changes], ', and '))
    ) as message
from blamed
union all by name
select
    dataset,
    'arm ' || arm as dimension,
    changes[1].variant as variant,
    'medium' as severity,
    format(
        'The pose of arm {} is off by {:.1f} mm throughout, and by {:.2f} mm given that {}.',
        arm, 1000 * stated_error_m, 1000 * fitted_error_m, array_to_string([change.words for change in changes], ', and ')
    ) as message,
    array_to_string(
        list_prepend(format('# Add to [kinematics.{}]:', toml_key(arm)), [change.line for change in changes]), chr(10)
    ) as correction
from fk_corrections
where len(changes) > 0
union all by name
select
    dataset,
    'arm ' || arm as dimension,
    'unexplained' as variant,
    'medium' as severity,
    format(
        'The pose of arm {} is off by up to {:.1f} mm in a usual episode, and no reading explains it. Check the URDF, the link and the order of the joints.',
        arm, 1000 * median(position_error_m)
    ) as message
from fk_episodes
where not is_explained
group by dataset, arm
