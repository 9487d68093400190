"""Results and databases to tables, files and plots."""
