"""Runs a search on threads or on a cluster, to its end or until it is stopped."""
