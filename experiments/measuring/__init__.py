"""Runs miners, ours and others', and makes a record of each run."""
