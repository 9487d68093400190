"""Reads the cells of one column: text, numbers and dates."""
