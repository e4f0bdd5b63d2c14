-- One row per dataset in which a rule can use how pictures follow arms. Finding that is half the cost of judging.
create table motion_datasets as
select dataset from clips
where state in ('measured', 'screened') and (cameras_crossed.enabled(dataset) or video_lag.enabled(dataset, camera) or camera_name.enabled(dataset, camera))
union
select dataset from still_spans where still_spans.uses_evidence(dataset, camera)
