"""Mines a log that is split into shards."""
