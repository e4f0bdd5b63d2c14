/*
summary = "The columns of the data files are not the features of info.json."
explanation = """
The v3.0 loader casts every file to the declared features: an undeclared column, a vector of another length or
a list for shape [1] raises, and a missing column silently becomes null. The v2.x loader ignores the
declaration, but needs the standard columns, and all files alike. A mask must have the shape of what it masks.

When every episode differs in the same way, the declaration is at fault and is reported once. An episode that
differs from the others cannot be batched with them, and is excluded unless an export can mend it: an undeclared
column, the nesting or a standard column.
"""
remedy = "Correct the features in meta/info.json, or write a clean copy with `rayqc export dataset`."
needs = "rows"
mended_by_export = true
is_essential = true
*/
with declared as (
    select
        dataset,
        key as name,
        dtype,
        shape,
        try_cast(list_product(shape) as bigint) as width,
        if(shape = [1], 0, len(shape)) as depth
    from features
    where dtype <> 'video'
),

stored as (
    select dataset, path, unnest(columns, max_depth := 2)
    from data_files
    semi join episode_rows using (dataset, path)
),

files as (
    select distinct dataset, path from stored
),

expected as (
    select dataset, name from declared
    union
    select dataset, unnest(['timestamp', 'frame_index', 'episode_index', 'index', 'task_index']) from declared_datasets
    where is_lerobot
),

of_files as (
    select dataset, path, name, 'undeclared' as variant, format('{} is stored and not declared in info.json', name) as fault
    from stored
    anti join declared using (dataset, name)
    union all
    select dataset, path, name, 'missing', format('The column {} is missing', name)
    from files
    join expected using (dataset)
    anti join stored using (dataset, path, name)
    union all
    select dataset, path, name, 'nesting',
        format('{} is declared with shape {} and stored as {}', name, shape::varchar, if(stored.depth = 0, 'one scalar a row', repeat('lists of ', stored.depth) || type))
    from stored
    join declared using (dataset, name)
    where dtype not in ('image', 'language') and name not like 'language\_%' escape '\' and (stored.depth <> declared.depth or shape = [])
    union all
    select dataset, path, name, 'type', format('{} is declared as {} and stored as {}', name, dtype, type)
    from stored
    join declared using (dataset, name)
    where dtype not in ('language', 'string', 'large_string') and name not like 'language\_%' escape '\' and (
        if(dtype = 'image', type not like 'struct%', type similar to '(large_)?(string|binary)|struct.*')
        or dtype not similar to 'image|bool|u?int(8|16|32|64)|float(16|32|64)?|double'
    )
),

of_episodes as (
    select dataset, episode_index, path, name, variant, fault
    from of_files
    join episode_rows using (dataset, path)
    where state = 'measured'
    union all
    select dataset, episode_index, path, name, 'width',
        format('{} is declared with {} values and holds {}', name, width, if(min_width in (max_width, -1), max_width::varchar, min_width || ' to ' || max_width))
    from feature_summaries
    join declared using (dataset, name)
    anti join of_files using (dataset, path, name)
    where max_width >= 0 and (max_width <> width or min_width not in (width, -1))
),

graded as (
    select
        of_episodes.*,
        count(*) over (partition by dataset, name, fault) = measured as is_general,
        name in ('timestamp', 'frame_index', 'episode_index', 'index', 'task_index') as is_standard,
        case
            when not is_general then if(is_v3 and variant = 'missing', 'misleads', 'stops')
            when variant = 'missing' and name in ('episode_index', 'task_index') then 'stops'
            when variant = 'missing' and name = 'timestamp' and (not is_v3 or has_video) then 'stops'
            when not is_v3 then if(variant = 'width' and fault like '% to %', 'misleads', null)
            when variant <> 'missing' or name = 'index' then 'stops'
            when (dataset, name) in (select (dataset, name) from declared) then 'misleads'
        end as loader_effect
    from of_episodes
    join (
        select dataset, count(*) as measured, bool_and(is_v3) as is_v3 from episode_rows
        where state = 'measured' and is_lerobot group by dataset
    ) using (dataset)
    left join (select dataset, true as has_video from features where dtype = 'video' group by dataset) using (dataset)
)

select
    dataset,
    if(is_general, null, episode_index) as episode_index,
    name as dimension,
    variant,
    min(path) as path,
    case
        when not is_general then if(variant in ('undeclared', 'nesting') or is_standard, 'medium', 'high')
        when loader_effect is null and (variant = 'undeclared' or is_standard) then 'info'
        else 'medium'
    end as severity,
    loader_effect,
    format('{} ({}).', fault, if(is_general, 'every data file', min(path))) as message
from graded
group by dataset, if(is_general, null, episode_index), name, variant, fault, is_general, is_standard, loader_effect
union all
select mask.dataset, null, mask.name, 'mask', null, 'medium', null,
    format('{} has shape {}, and {} has shape {}.', mask.name, mask.shape::varchar, masked.name, masked.shape::varchar)
from declared as mask
join declared as masked
    on mask.dataset = masked.dataset and regexp_replace(mask.name, '[._](valid_)?mask$', '') = masked.name
where mask.name <> masked.name and mask.shape <> masked.shape and mask.shape <> [1] and masked.dtype <> 'image'
union all
select distinct dataset, null, name, 'too wide', null, 'info', null,
    format('{} is wider than the limit for a vector, and its values are not checked.', name)
from stored
where is_too_wide
