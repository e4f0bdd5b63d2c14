-- A correlation in standard deviations of what chance gives. Neighbouring frames are alike, and so count as fewer:
-- `likeness` is the product of both series' smoothness. This is Bartlett's formula for bell-shaped autocorrelations.
create macro significance(correlation, frames, likeness) as
atanh(least(greatest(coalesce(correlation, 0), -0.99), 0.99))
    * sqrt(greatest(frames / greatest(1, 3 * sqrt(pi() / -ln(least(greatest(likeness, 1e-12), 0.99)))) - 2, 0))
