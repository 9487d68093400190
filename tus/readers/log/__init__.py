"""The stages from a table to a database. `events` calls them in turn."""
