-- One row per subtask that models were asked about. Key: dataset, episode_index, start_frame.
-- `is_match` is the majority's answer: null for a tie, and where no answer was of use.
create table instruction_votes as
select
    dataset,
    episode_index,
    start_frame,
    end_frame,
    count(*) filter (verdict = 'yes') as ayes,
    count(*) filter (verdict = 'no') as noes,
    if(ayes = noes, null, ayes > noes) as is_match,
    min(format('{} saw "{}": "{}"', model, left(objects, 200), left(action, 300))) filter (verdict = 'no') as objection
from stored_answers
group by dataset, episode_index, start_frame, end_frame
order by dataset, episode_index, start_frame
