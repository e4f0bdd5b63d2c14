-- One row per screened clip: the smallest hashes of eight packet sizes in a row. Key: clip_id.
-- A blank or still picture has the same sizes in any take, so they must vary.
create view packet_marks as
select clip_id, list_sort([
    {'mark': (hash(packet_bytes[row + 1:row + 8]) >> 16)::bigint, 'row': row}
    for row in range(len(packet_bytes) - 7) if list_unique(packet_bytes[row + 1:row + 8]) > 4
])[:48] as marks
from clip_packets
