-- How a series, summed over two frames, has changed in four; 0 where a frame is left out. Joints are stored in this form.
create macro swings(series) as [0, 0, 0, 0, 0]::float[] || list_transform(
    list_zip(series[6:], series[5:], series[2:], series, true), lambda four: coalesce(four[1] + four[2] - four[3] - four[4], 0)::float
)
