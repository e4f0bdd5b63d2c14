-- How one reading of an arm's numbers differs from another: a list of variant, words and a line of configuration.
create macro reading_changes(stated, fitted, names) as list_filter([
    {
        'variant': 'degrees',
        'words': format('the joints are in {}', if(fitted.joint_unit = 'deg', 'degrees', 'radians')),
        'line': if(fitted.joint_unit <> stated.joint_unit, format('joint_unit = "{}"', fitted.joint_unit), null)
    },
    {
        'variant': 'degrees',
        'words': format('the rotation is in {}', if(fitted.rotation_unit = 'deg', 'degrees', 'radians')),
        'line': if(fitted.rotation_unit <> stated.rotation_unit, format('rotation_unit = "{}"', fitted.rotation_unit), null)
    },
    {
        'variant': 'units',
        'words': format('the position is in {}', fitted.position_unit),
        'line': if(fitted.position_unit <> stated.position_unit, format('position_unit = "{}"', fitted.position_unit), null)
    },
    {
        'variant': 'joint-sign',
        'words': format('the sign of {} is flipped', array_to_string(
            list_filter(names, lambda name, place: fitted.joint_signs[place] <> stated.joint_signs[place]), ' and '
        )),
        'line': if(fitted.joint_signs <> stated.joint_signs, format('joint_signs = {}', fitted.joint_signs::varchar), null)
    },
    {
        'variant': 'rotation-convention',
        'words': format('the rotation is in the order {}, not {}', fitted.rotation, stated.rotation),
        'line': if(fitted.rotation <> stated.rotation, format('rotation = "{}"', fitted.rotation), null)
    },
    {
        'variant': 'base-frame',
        'words': 'the base frame is ' || placing_words(stated.base, fitted.base),
        'line': if(fitted.base <> stated.base, format('base = {}', fitted.base::varchar), null)
    },
    {
        'variant': 'tool-offset',
        'words': 'the tool is ' || placing_words(stated.tool, fitted.tool),
        'line': if(fitted.tool <> stated.tool, format('tool = {}', fitted.tool::varchar), null)
    }
], lambda change: change.line is not null)
