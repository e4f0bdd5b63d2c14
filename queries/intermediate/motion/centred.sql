-- A series without its mean, and with 0 for a null, so that a frame left out adds nothing to a sum of products.
create macro centred(series, mean) as list_transform(series, lambda value: coalesce(value - mean, 0)::float)
