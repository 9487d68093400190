"""Sizes past which tus refuses to go on, all far above real use."""

UNLIMITED = 2**31 - 1  # stands for a count that has no limit
MAX_LINE_BYTES = 16 * 2**20
MAX_UNPACKED_GIB = 2  # by default
MAX_EVENTS = 2**31 - 2  # positions are 32-bit
MAX_TOTAL_UTILITY = 4 * 10**18  # in the smallest unit; twice this still fits in 64 bits
MAX_DECIMALS = 18
FLOAT_DIGITS = 15  # every decimal this short survives the trip through a float
MAX_PATTERNS = 2_000_000
MAX_PATTERN_ITEMS = 200_000_000  # over all the patterns held
