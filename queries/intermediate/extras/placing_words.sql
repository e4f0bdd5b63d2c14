-- The parts of a placing that differ from the stated one, in words.
create macro placing_words(stated, fitted) as concat_ws(
    ' and ',
    if(fitted[:3] <> stated[:3], format('at {} m', fitted[:3]::varchar), null),
    if(fitted[4:] <> stated[4:], format('turned by {} degrees', fitted[4:]::varchar), null)
)
