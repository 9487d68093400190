"""Drives the kernels: owns their buffers, and shares the search among threads or a cluster."""
