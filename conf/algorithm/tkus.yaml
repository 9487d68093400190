defaults: [/strategy_switches@_here_, _self_]
label: TKUS
name: tkus
needs_threshold: false  # true: hand it the ξ* that top-k found
