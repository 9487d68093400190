"""What the other packages share: databases, patterns, amounts and the checks of arguments."""
