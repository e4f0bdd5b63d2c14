-- One row per finding, with a person's `decision` about it. Where they moved its cut, it has that cut's frames.
create view reviewed_findings as
-- A judgement of format 1 has no treatment.
with found as (from findings union all by name select null::varchar as treatment where false)

select * replace (
    coalesce(decision.cut_start, start_frame) as start_frame,
    coalesce(decision.cut_end, end_frame) as end_frame,
    if(decision.value = 'cut' and treatment <> 'mend', 'cut', treatment) as treatment
)
from with_decisions(found)
