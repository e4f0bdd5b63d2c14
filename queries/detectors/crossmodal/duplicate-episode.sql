/*
summary = "The same trajectory or footage is there twice."
explanation = """
Each episode keeps a few marks: hashes of its rows in motion, and of where its picture changes most, which re-
encoding leaves alone. A copy shares marks at one offset and from end to end, even when trimmed. Another take shares none,
or if both are scripted, only those of a part. Episodes meet only through a shared mark, so no pairs are compared. A quick
audit has packet sizes for footage, which show a copy only if it was not encoded again.

Within a dataset, the copy with the best verdict is kept, or of equal ones the lowest episode index, and the
others are excluded. Across datasets it is a note, as an export beside its source gives.
"""
remedy = "Exclude the copy. It weighs twice in training, and may leak into a test split."
needs = "nothing"

[settings]
min_trajectory_share = { default = 0.5, max = 1, help = "Share of the marks that both trajectories must have where they overlap." }
min_footage_share = { default = 0.15, max = 1, help = "The same for footage, where re-encoding loses some." }
max_unshared_share = { default = 0.35, max = 1, help = "Longest run of marks of which none is shared, as a share of all." }
min_marks = { default = 4, help = "Fewest marks that two episodes must share at one offset." }
min_overlap_share = { default = 0.5, max = 1, help = "Least overlap, as a share of the shorter. Less is a wrong boundary." }
*/
with marks as (
    select dataset, episode_index, 'trajectory' as variant, '' as camera, unnest(marks, max_depth := 2) from episode_signals
    union all
    select dataset, episode_index, 'footage', camera, mark >> 25, mark % (1 << 25)
    from (select clip_id, unnest(marks) as mark from footage_marks)
    join clips using (clip_id)
    union all
    select dataset, episode_index, 'encoded footage', camera, unnest(packet_marks, max_depth := 2) from clip_packets join clips using (clip_id)
),

holders as (
    select
        dataset,
        episode_index,
        variant,
        camera,
        list(mark order by row) as marks,
        list(row order by row) as rows,
        any_value(length) as length,
        row_number() over (order by dataset, episode_index, variant, camera) as holder
    from marks
    join episodes using (dataset, episode_index)
    group by dataset, episode_index, variant, camera
),

numbered as (
    select dataset, holder, mark, min(row) as row
    from marks
    join holders using (dataset, episode_index, variant, camera)
    group by dataset, holder, mark
    qualify count(*) over (partition by mark) > 1
),

matches as (
    -- Each holder of a mark meets only the first, in its dataset and in the lake, which keeps the work linear.
    select dataset, holder, first.holder as original, row - first.row as offset_rows
    from (
        select dataset, holder, row, unnest(list_distinct([
            min({'holder': holder, 'row': row}) over (partition by mark, dataset),
            min({'holder': holder, 'row': row}) over (partition by mark)
        ])) as first
        from numbered
    )
    where holder <> first.holder
),

votes as (
    select holder, original, offset_rows
    from matches
    group by dataset, holder, original, offset_rows
    having count(*) >= duplicate_episode.min_marks(dataset)
),

copies as (
    select
        own.dataset,
        own.episode_index,
        own.variant,
        nullif(own.camera, '') as camera,
        other.dataset as original_dataset,
        other.episode_index as original_episode,
        offset_rows,
        -- Both keep their smallest marks, so only those up to the lower of their largest could be shared.
        least(list_max(own.marks), list_max(other.marks)) as bound,
        list_filter(own.marks, lambda mark, place: mark <= bound and own.rows[place] - offset_rows between 0 and coalesce(other.length, 1 << 30)) as sharable,
        [mark in other.marks for mark in sharable] as is_shared,
        list_avg(is_shared::int[]) as share,
        list_max([len(run) for run in string_split(array_to_string(is_shared::int[], ''), '1')]) / len(sharable) as unshared_share
    from votes
    join holders as own using (holder)
    join holders as other on original = other.holder
    where (own.dataset, own.episode_index) <> (other.dataset, other.episode_index)
        and coalesce(least(own.length, other.length + offset_rows) - greatest(offset_rows, 0) >= duplicate_episode.min_overlap_share(own.dataset) * least(own.length, other.length), true)
),

alike as (
    select * from copies
    where share >= if(variant = 'footage', duplicate_episode.min_footage_share(dataset), duplicate_episode.min_trajectory_share(dataset))
        and unshared_share <= duplicate_episode.max_unshared_share(dataset)
    qualify row_number() over (
        partition by dataset, episode_index, dataset = original_dataset order by original_dataset, original_episode, variant desc, camera
    ) = 1
),

both_ways as (
    select
        dataset, episode_index, camera, variant, original_dataset as other_dataset, original_episode as other_episode, offset_rows,
        if(dataset = original_dataset, original_episode, null) as twin_group
    from alike
    union all
    select dataset, original_episode, camera, variant, dataset, episode_index, -offset_rows, original_episode
    from alike
    where dataset = original_dataset
    qualify row_number() over (partition by dataset, original_episode order by episode_index) = 1
)

select
    dataset,
    episode_index,
    camera,
    variant,
    twin_group,
    other_dataset,
    other_episode,
    if(dataset = other_dataset, 'high', 'info') as severity,
    format(
        'Its {} is that of episode {}{}{}.',
        variant, other_episode, if(dataset = other_dataset, '', ' of ' || other_dataset),
        if(offset_rows = 0, '', format(', shifted by {} rows', offset_rows))
    ) as message
from both_ways
