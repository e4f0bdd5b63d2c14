-- A joint's offset in words. Few datasets state a unit; joints that range over less than a turn are likely in radians.
create macro angle_words(amount, unit, usual_range) as case
    when unit in ('rad', 'deg') then format('{:.0f} degrees', if(unit = 'rad', degrees(amount), amount))
    when unit is null and usual_range < 2 * pi() then format('{:.3g} ({:.0f} degrees, if in radians)', amount, degrees(amount))
    else format('{:.4g}', amount)
end
