-- How unlike two thumbnails without their means are, whatever the light: 0 if alike, 1 if unrelated, 2 if opposite.
create macro unlikeness(one, other) as list_cosine_distance(one, other)
