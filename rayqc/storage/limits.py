"""Sizes past which input is refused. Each is far above real use; docs/datasets.md lists them."""

MAX_PICTURE_SIDE = 16_384
MAX_PICTURE_PIXELS = 8192 * 8192
MAX_METADATA_BYTES = 1 << 30
MAX_VECTOR_WIDTH = 4096
MAX_EPISODES = 2_000_000
MAX_EPISODE_ROWS = 20_000_000
MAX_FILES = 10_000_000
MIN_FPS, MAX_FPS = 0.01, 10_000
