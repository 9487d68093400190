"""One depth-first search (`core`), and the features that plug into it: strategies and constraints."""
