# The ideal that TUS aims for: the same pruning, with the final threshold from the start.
defaults: [/strategy_switches@_here_, _self_]
label: USpan+SRU (ξ*)
name: uspan_sru
strategies_of: naive_sru
needs_threshold: true
