-- A series as it was `lag` frames before, with zeros where it has no value.
create macro delayed(series, lag) as
if(lag >= 0, list_resize([]::float[], lag, 0) || series[:len(series) - lag], list_resize(series[1 - lag:], len(series), 0))
