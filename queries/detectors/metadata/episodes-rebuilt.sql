/*
summary = "Episodes were rebuilt from a state table."
explanation = """
A note, for a lone video checked with --state. The boundaries are in the `episodes` view, and in
rebuilt/dataset=NAME/episodes.jsonl in the lake.
"""
remedy = "Give --lengths if the boundaries are not the true ones."
needs = "nothing"
*/
select
    dataset,
    path,
    'info' as severity,
    format('Episodes rebuilt from {}: {}. The lake has their boundaries, under rebuilt/.', path, detail) as message
from problems
where code = 'rebuilt'
