"""Which matches count, and the best matches of a given pattern."""
