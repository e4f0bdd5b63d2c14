/*
summary = "A prompt is empty, a placeholder, or a variant spelling of another."
explanation = """
A language-conditioned policy learns nothing from "test" or "", and takes "Clothes Folding" and "Folding
CLothes" for two tasks. Texts count as variants when they differ only in case, spacing, punctuation or
the word "the", or in the order of two words. In longer texts order carries meaning.
"""
remedy = "Write what the robot does, the same way each time, in the task table."
needs = "metadata"
*/
with texts as (
    select
        dataset,
        intended as text,
        list_filter(regexp_extract_all(lower(intended), '[\pL\pN\pM]+'), lambda word: word <> 'the') as words,
        array_to_string(if(len(words) = 2, list_sort(words), words), ' ') as gist,
        case
            when len(words) = 0 then 'empty'
            when regexp_full_match(
                array_to_string(words, ' '),
                '((my|your|default|dummy|example|sample|single|test|no|unknown) )?(task|test|testing|todo|tbd|dummy|default|placeholder|none|null|nan|n a|na|unknown|debug|demo|foo|asdf|x+|string|instruction|prompt|description|do something|)( ?(description|name|text|here|goes here|\d+))*'
            ) then 'placeholder'
        end as lack
    from (select distinct dataset, intended from prompts where intended is not null)
)

select
    prompts.dataset,
    episode_index,
    lack as variant,
    'medium' as severity,
    format('The prompt "{}" {}.', min(text), if(lack = 'empty', 'has no words', 'is a placeholder')) as message
from prompts
join texts on prompts.dataset = texts.dataset and prompts.intended = texts.text
where lack is not null
group by prompts.dataset, episode_index, lack
union all
select dataset, null, 'near-duplicate', 'medium', format('These prompts are one task: "{}".', string_agg(text, '", "' order by text))
from texts
where lack is null
group by dataset, gist
having count(*) > 1
