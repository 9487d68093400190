defaults: [/strategy_switches@_here_, _self_]
label: USpan (ξ*)
name: uspan
needs_threshold: true
