"""The baselines that `against` takes by name."""

BASKETS, ITEMS = TOGETHER = ("baskets", "items")  # these ask what is bought together
ORDER = "order"  # each sequence's itemsets, shuffled
REST = "rest"  # the rows that `where` left out
BASELINES = (*TOGETHER, ORDER, REST)
