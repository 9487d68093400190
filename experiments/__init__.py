"""The harness behind `tus-bench`: run, record, plot, report."""
