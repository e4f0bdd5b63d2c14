-- The block_change up to which a frame is still. A small picture has small blocks, which average less of the encoder's noise away.
create macro still_limit(dataset, camera, width) as "freeze".max_block_change(dataset, camera) * sqrt(greatest(640 / width, 1))
