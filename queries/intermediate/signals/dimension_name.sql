-- What findings call one dimension of a feature, counted from 0: `action[3]`, or `action[elbow]` if it is named.
create macro dimension_name(feature, names, width, dimension) as
feature || '[' || coalesce(if(len(names) = width, names[dimension + 1], null), dimension::varchar) || ']'
