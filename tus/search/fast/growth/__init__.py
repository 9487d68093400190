"""Two second searches for dense data, `insertion` and `halves`, and the `levels` that run either beside the walk."""
