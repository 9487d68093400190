"""The three strategies of the paper, one in each file."""
