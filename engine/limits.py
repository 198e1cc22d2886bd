"""How large an input may be. Each limit is checked before anything of that size is built."""

MAX_FILE_BYTES = 2_000_000
MAX_BLOCK_DEPTH = 40
MAX_FORMULA_DEPTH = 64
MAX_JSON_DEPTH = 200
MAX_EVENTS = 2_000_000
MAX_SECONDS = 4 * 3600
MAX_FRAMES = 250_000
MAX_FPS = 1000
