-- One row per episode and state joint whose course is the mirror image of its usual one, or is another joint's.
-- Key: dataset, episode_index, id. It `is_clear` if its start alone shows that too.
--
-- A task can be mirrored as well, about the base or the tool. So an arm's first and last joint need a start that tells,
-- and so does any joint where the episodes are few.
/*
[settings]
min_share = { default = 0.15, help = "Least distance from the usual course, as a share of the range of the busier joints." }
min_times_usual = { default = 3.5, help = "The same, over that of the usual episode." }
max_usual_share = { default = 0.12, help = "The usual episode's distance up to which the episodes agree, as a share of that range." }
max_misfit_share = { default = 0.5, max = 1, help = "How much of that distance the explanation may leave over." }
*/
create table joint_matches as
with features as materialized (
    select
        robot, dataset, episode_index,
        string_agg(dimension, ' ' order by id) as subject,
        flatten(list(course order by id)) as signature
    from joint_courses
    where side = 'state'
    group by robot, dataset, episode_index, feature
),

compared as materialized (
    select
        courses.*, usual_course,
        -- Over four values, half the distance is their root mean square.
        list_distance(course, usual_course) / 2 as distance
    from (
        select *, row_number() over (partition by dataset, episode_index, feature order by id) as place,
            string_agg(dimension, ' ' order by id) over (partition by dataset, episode_index, feature) as subject
        from joint_courses
        where side = 'state'
    ) as courses
    join (
        select robot, subject, place, usual[4 * place - 3:4 * place] as usual_course
        from (select *, unnest(range(1, len(usual) // 4 + 1)) as place from usual_of(features))
    ) using (robot, subject, place)
),

norms as (
    -- A few episodes can agree on one joint by chance. The other moving joints show how repeatable the takes are.
    select
        robot, subject, place,
        greatest(quantile_disc(distance, 0.3), median(quantile_cont(distance, 0.55)) filter (bool_or(has_moved)) over (partition by robot, subject)) as usual_distance,
        count(*) as episodes
    from compared
    group by robot, subject, place
),

suspects as materialized (
    select *, greatest(joint_matches.min_share(dataset) * feature_range, joint_matches.min_times_usual(dataset) * usual_distance) as min_distance
    from compared
    join norms using (robot, subject, place)
    where episodes > batches.min_episodes(dataset) and usual_distance <= joint_matches.max_usual_share(dataset) * greatest(feature_range, usual_course[4] - usual_course[2])
        and 2 * distance >= min_distance
),

ends as (
    select dataset, unnest([min(id), max(id)]) as id from contract where side = 'state' and role = 'joint' group by dataset, feature, arm
),

explanations as (
    select
        dataset, episode_index, id, 'sign' as variant, null as other,
        list_distance([-course[1], -course[4], -course[3], -course[2]], usual_course) / 2 as misfit,
        abs(course[1] - usual_course[1]) - abs(course[1] + usual_course[1]) >= min_distance as is_clear
    from suspects
    where has_moved and (is_clear or (episodes > 2 * batches.min_episodes(dataset) and (dataset, id) not in (select (dataset, id) from ends)))
    union all
    select
        dataset, episode_index, own.id, 'order', other.dimension,
        list_distance(own.course, other.usual_course) / 2,
        abs(own.course[1] - own.usual_course[1]) - abs(own.course[1] - other.usual_course[1]) >= own.min_distance
    from suspects as own
    join suspects as other using (dataset, episode_index, feature)
    where own.id <> other.id
),

fitting as materialized (
    select *
    from suspects
    join explanations using (dataset, episode_index, id)
    -- A course that is only shifted has another zero.
    where misfit < distance and misfit <= min_distance + list_stddev_pop([course[n] - usual_course[n] for n in [1, 2, 3, 4]])
),

best as (
    -- A joint can hold another's values only if that one holds others too.
    from fitting
    where variant = 'sign' or (dataset, episode_index, other) in (select (dataset, episode_index, dimension) from fitting where variant = 'order')
    qualify row_number() over (partition by dataset, episode_index, id order by misfit, other) = 1
),

explained as (
    from best
    window together as (partition by dataset, episode_index, feature, if(variant = 'sign', id, null))
    qualify avg(distance) over together >= avg(min_distance) over together and (variant = 'sign' or count(distinct other) over together = greatest(count(*) over together, 2))
        and avg(misfit) over together <= joint_matches.max_misfit_share(dataset) * avg(distance) over together
)

select
    robot, dataset, episode_index, id, variant, is_clear,
    if(variant = 'sign', format('{} has the opposite sign', dimension), format('{} holds the values of {}', dimension, other)) as difference
from explained
-- In another task, other joints are as far from their usual courses.
left join (
    select dataset, episode_index, feature, max(distance) as unexplained
    from suspects anti join explained using (dataset, episode_index, id)
    where distance >= min_distance
    group by all
) using (dataset, episode_index, feature)
where unexplained is null or unexplained <= joint_matches.max_misfit_share(dataset) * distance
