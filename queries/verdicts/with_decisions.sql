-- A table of findings, each with the `decision` that a person made about it, or null.
-- A decision outlasts a small change of the finding's frames, and not a finding that has grown by over a quarter.
create macro with_decisions(found) as table
select
    own.*,
    list_filter(decided, lambda made:
        (made.rule, made.variant, made.camera, made.dimension) is not distinct from (own.rule, own.variant, own.camera, own.dimension)
        -- The reference shows only the frames that no earlier rule owns.
        and coalesce(
            least(made.end_frame, own.end_frame) - greatest(made.start_frame, own.start_frame) >= if(is_reference(own.dataset), 1, 0.8 * (own.end_frame - own.start_frame)),
            made.start_frame is null
        )
    )[1] as decision
from query_table(found) as own
left join (
    select dataset, episode_index, list(made order by revision desc) as decided from decisions as made where subject = 'finding' and holds group by dataset, episode_index
) as decided_in on own.dataset = decided_in.dataset and own.episode_index = decided_in.episode_index and coalesce(own.kind, 'defect') = 'defect'
