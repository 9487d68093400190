"""Hydra configs, read as `pkg://tus.conf`."""
