-- A name as a key of TOML.
create macro toml_key(name) as if(regexp_full_match(name, '[\w-]+'), name, to_json(name)::varchar)
