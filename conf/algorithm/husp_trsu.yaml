defaults: [/strategy_switches@_here_, _self_]
label: HUSP-TRSU
name: husp_trsu
needs_threshold: false  # true: hand it the ξ* that top-k found
