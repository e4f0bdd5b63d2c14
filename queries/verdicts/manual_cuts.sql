-- One row per stretch that a person has cut out of an episode, by adding a cut or by moving a finding's.
create view manual_cuts as
select dataset, episode_index, cut_start as start_frame, cut_end as end_frame
from decisions
where subject in ('cut', 'finding') and value = 'cut' and holds
