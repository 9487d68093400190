"""Figures, tables and verdicts, made from records alone."""
