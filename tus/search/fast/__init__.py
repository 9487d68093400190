"""The strategies that `fast` adds to those of the paper, one in each file or folder."""
