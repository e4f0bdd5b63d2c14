-- How far one heading is to the left of another, from -180 to 180 degrees.
create macro angle_between(heading, other) as degrees(atan2(sin(radians(heading - other)), cos(radians(heading - other))))
