defaults: [/strategy_switches@_here_, _self_]
label: HUS-Span
name: hus_span
needs_threshold: false  # true: hand it the ξ* that top-k found
