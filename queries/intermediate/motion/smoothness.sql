-- A centred series' correlation with itself three frames on.
create macro smoothness(series) as
greatest(list_inner_product(series[4:], series[:-4]) / nullif(list_inner_product(series, series), 0), 0)
