"""The numbers that decide how quickly the search runs, and in how much memory. None of them changes an answer."""

# Every search
SLICE = 400_000  # records between two returns to Python: about a millisecond, so that threads share soon
FIRST_BUFFER_SIZE = 1 << 16  # untouched pages cost nothing, while growing means binding again
FIRST_LIST_CAPACITY = 1024  # patterns; each growth of the list also sheds those that have fallen behind
PREFETCHED_ROWS = 8  # ahead: far enough for them to arrive in time
LONG_SEQUENCE = 64  # mean entries, above which looking an item up is quicker than reading through
SHORT_WINDOW = 16  # entries; a window up to this long is summed exactly
WINDOW_SLACK = 4  # a longer one may grow by a part this small, so that the next few share its sum
FAR_BELOW_ITEMS = 64  # whole sequences are no use as seeds if the best item is worth so many of the richest
TWIN_SAMPLE_ONE_IN = 64  # of a pattern's sequences are read first, since those mostly show that it has no twin

# Matching given patterns
PATTERNS_PER_THREAD = 200  # at least, or starting the thread costs more than it saves
MATCHING_SLICE = 20_000_000  # records between two returns to Python, where Ctrl-C is seen
LONGEST_SIEVE = 32  # times the occurrences sifted; with a longer list, reading their sequences is quicker

# Forecasts of the walk, in records
LEAST_HEAD_START = 4_000_000  # a walk that ends sooner does not repay loading a second search
HEAD_START_PER_SEQUENCE = 4096  # the walk's bound is good on many short sequences, so it gets longer there
FEWEST_PASSES = 8  # over the database, in that head start
MOST_PASSES = 128  # likewise
SAMPLE_SPACING = 1.4  # times the work so far, between two forecasts, so that they cost next to nothing
FORECAST_DOUBT = 3_000_000  # a walk that has read n times this much may be forecast to go on n times as long
LONG_WALK = 100_000_000  # from here on, even a walk with no length limit gives some time to growth
ENDLESS_RATIO = 100  # of the work left to the work done, for a run to be called endless
ENDLESS_AFTER_SECONDS = 3.0  # no sooner, since a user is not yet waiting
PATIENCE = 5  # times as long, unless the walk is stuck: one that is near the threshold speeds up as it goes

# Raising the threshold early
# By depth. Shallow nodes cost most, and data that gets past them repays a wide beam.
BEAM_WIDTHS = (4, 4, 4, 4, 8, 16, *[32] * 10)
LONG_SHOTS = 200  # whole sequences that are tried as patterns, since near-copies give the best long ones
TRIMMED_ONE_IN = 20  # a round of trimming must delete one entry in so many to repay its pass
FIRST_ROUND_NODES = 8  # so few that a first round costs nearly nothing
ROUND_GROWTH = 3  # in the nodes entered, so that all rounds together cost about half of the next
LEAST_LENGTH_GROWTH = 1.5  # in the work of a round; with less, few patterns are longer, and the whole walk may follow
ENDLESS_GROWTH = 2  # a run will not end if its rounds grow so fast
ENDLESS_ITEMS = 8  # with so many items still to go

# Dominance
RECOVERY_ONE_IN = 16  # of the search's work goes to recovery while that brings the threshold no nearer
SLICES_ALONE = 16  # of recovery before the search, while the other threads wait
MOST_RECOVERY_THREADS = 4  # since each holds a copy of the list
WORK_PER_RESTART = 4  # a pause means working out the costs again, so do this much more before one

# Pairing
MOST_PAIRED_ROWS = 32  # since the alignments grow with the square of that
SHORTEST_PAIRED = 100  # mean entries in a row; the walk is quicker on shorter ones
MATCHES_PER_ENTRY = 8  # more means a small alphabet: aligning is then slow, and gains little
REALIGNED_ONE_IN = 16  # rows that were not apart are aligned again once one entry in so many has gone

# The partner bound
PARTNERS_AFTER = 2_000_000  # records; a shorter run does not repay loading more kernels
TABLE_COST_PER_RECORD = 4  # the tables are built once the search has cost a fair part of what they do
FEW_RICH = 16  # so many sequences must outweigh the threshold, and be at most an eighth of those with tables
RICHER_BY = 16  # times than the mean sequence, unless they hold a quarter of all utility
TOO_SHORT_FOR_PARTNERS = 8  # items; such a search ends before the tables repay their cost
PAIRS_OFFERED = 24  # the best alignments, whose near-copies are most of an answer
PAIRED_AMONG = 64  # the richest sequences, among which those lie
MOST_PARTNER_CELLS = 150_000_000  # 300 MB
MOST_PARTNER_COST = 300_000_000  # cells, and pairs of entries with the same item, which bounds the time to build them
MOST_CAPPED_ROWS = 1024  # a wider node is left to the blacklist, since caps cost the square of that

# Growth
MOST_GROWN_PATTERNS = 1_000_000  # in memory; past that growth gives up
TOO_LARGE_TO_WALK = 8_000_000  # entries in long sequences, much of which each thread of the walk would copy
LONGEST_GROWN_ALONE = 6  # items; up to there growth nearly always wins on such data
LEAST_LEVEL_GROWTH = 2.0  # in the cost of a level with each further item, since the first levels promise too much
WINDOW_STARTS = 16  # a window of n times as many itemsets is widened to cover the next n, which bounds the work
SEQUENCE_PARTS = 16  # after each, the items that can no longer catch up are given up
PREFETCHED_SEQUENCES = 2  # ahead; each takes long enough for the next to arrive
PREFETCHED_STRETCHES = 6  # ahead, since each is short
MOST_HALVES_BYTES = 1_200_000_000  # of the tables, each of which is as large as the database
HIGHEST_HALVES_LEVEL = 12  # items; every two more need another table
AVERAGE_GROWTH_SHARE = 4  # records for each one of the walk, which ends sooner where constraints or ties decide

# Bitmaps and dense scoring
MOST_BITMAP_WORDS = 8  # of columns; with more items, a descendant that has fewer is taken over
MOST_BITMAP_CELLS = 1 << 24  # positions times words, which bounds each thread's memory
DENSE_HEAD_START = 1 / 32  # of the cost of dense scoring, for the walk, which may end sooner
SMALL_DENSE_COST = 640_000_000  # below it the head start is up to ten times that share, since it costs little
MOST_DENSE_CELLS = 1 << 25  # the itemsets of one sequence times the items, which bounds each thread's memory
MOST_DENSE_SUMS = 1 << 21  # at once, for the same reason; further rows take another pass
DENSE_SLICE = 5_000_000  # records between two returns to Python, where a stop is seen
