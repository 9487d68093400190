"""The oracle, which `tus-bench check=true` uses too."""

from tus.experiments.enumeration import all_patterns, allowed_patterns, best_matches, list_order, top

__all__ = ["all_patterns", "allowed_patterns", "best_matches", "list_order", "top"]
