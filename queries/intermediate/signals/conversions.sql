-- The factors between common units, both ways: degrees and a servo's 4,096 ticks against radians and each other, and
-- centimetres and millimetres against metres.
create macro conversions() as flatten([
    [{'of_angles': known[1], 'factor': known[2]}, {'of_angles': known[1], 'factor': 1 / known[2]}]
    for known in [(true, 180 / pi()), (true, 2048 / pi()), (true, 4096 / 360), (false, 100), (false, 1000)]
])
