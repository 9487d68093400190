"""Ranks patterns by what they earn beyond a baseline."""
