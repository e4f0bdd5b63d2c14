/*
summary = "A video file is longer than older LeRobot releases can seek in."
explanation = """
Up to 0.6.1, LeRobot compares frame times as float32. Past 1,024 s one step of that exceeds the default
tolerance, so a valid file can fail there. LeRobot 0.7 reads it.
"""
remedy = "Use LeRobot 0.7, or write shorter files with `rayqc export dataset`."
needs = "container"
*/
select
    dataset,
    arg_max(path, (last_s, path)) as path,
    'info' as severity,
    format(
        '{} is valid and {:.0f} s long; LeRobot up to 0.6.1 can fail past 1,024 s. Such files: {}.',
        arg_max(path, (last_s, path)), max(last_s), count(distinct path)
    ) as message
from frame_runs
semi join (select dataset from declared_datasets where is_v3) using (dataset)
where last_s > 1024
group by dataset
