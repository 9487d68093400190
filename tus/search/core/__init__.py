"""The search that every algorithm shares. Start reading at `state`, `hooks` and `walk`."""
