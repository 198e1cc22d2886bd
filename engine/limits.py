"""How large an input may be. Each limit is checked before anything of that size is built."""

MAX_FILE_BYTES = 1_000_000
MAX_JSON_BRACES = 100_000  # more than a full file of the shortest blocks has
MAX_BLOCK_DEPTH = 40
MAX_FORMULA_DEPTH = 64
MAX_EVENTS = 2_000_000
MAX_SECONDS = 4 * 3600
MAX_FRAMES = 300_000
MAX_LAYER_SAMPLES = 50_000_000  # waves and follows, each counted on every frame it covers
MAX_VALUE = 1e9
MAX_FPS = 1000
MAX_CAST = 40
MAX_CARTOON_BLOCKS = 20_000
MAX_SCRIPT_LINES = 5000  # an hour has room for 2,600 spoken lines
MAX_CARTOON_SECONDS = 3600
MAX_LINE_CHARACTERS = 2000
MAX_NAME_CHARACTERS = 40
MAX_SOUND_BYTES = 200_000_000
MIN_PICTURE_SIDE = 16
MAX_PICTURE_SIDE = 8192
MAX_FORMULA_CHAIN = 200  # operations whose result feeds the next, as in a long sum
MAX_FORMULA_CHARACTERS = 20_000
MAX_ERRORS = 200
MAX_OPERATORS = 40_000  # in a whole move; no library move has 500
MAX_LINES = 12_000  # that are not blank, in a page or a listing
MAX_SHEET_SIDE = 16384
