"""Synthetic databases: the IBM Quest procedure, with utilities."""
