-- One row per decision that a person has made in review, and neither replaced nor withdrawn.
-- `is_stale`: the episode's files have changed since. It then `holds` only if it lets nothing into training.
create table decisions as
select
    decided.* exclude (files_hash, content_hash),
    decided.files_hash <> present.files_hash and decided.content_hash <> present.content_hash as is_stale,
    not is_stale or subject in ('cut', 'note') or (subject, value) = ('episode', 'exclude') as holds
from stored_decisions as decided
join episode_hashes as present using (dataset, episode_index)
qualify row_number() over (
    partition by dataset, episode_index, subject, rule, variant, camera, dimension, start_frame, end_frame order by revision desc, decided_at desc
) = 1 and value is not null
