"""Sizes past which input is refused at once."""

from datetime import date

LATEST_DAY = date(9000, 1, 1)
MAX_FIGHTERS = 50
MAX_ROUNDS = 2_000
MAX_LEVEL = 500
MAX_DICE = 100
MAX_SIDES = 1_000
MAX_SYSTEM_VERSIONS = 1_000
MAX_NAME = 80
MAX_REMARK = 300
MAX_NUMBER = 100_000
MAX_PASTE_BYTES = 500 * 1024
MAX_POST_LENGTH = 100_000  # of one that is read from a thread; the rest is cut off
MAX_FIGHT_FILE_BYTES = 20 * 1024 * 1024
MAX_PORTRAIT_BYTES = 5 * 1024 * 1024
MAX_PORTRAIT_PIXELS = 25_000_000
MAX_PORTRAIT_LENGTH = 65_535  # of the longer side; JPEG and GIF allow no more
PORTRAIT_SIDE = 480
BANNER_WIDTH, BANNER_HEIGHT = 1200, 400  # at most, as it is stored
MAX_TABLE_BYTES = 2 * 1024 * 1024
MAX_TABLE_ROWS = 2_000
MAX_TABLE_LINES = 2_500  # filled ones, with titles and headers
MAX_TABLE_COLUMNS = 100
