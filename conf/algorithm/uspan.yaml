label: USpan (ξ*)
name: uspan
needs_threshold: true
