"""Files and frames to a database."""
