defaults: [/strategy_switches@_here_, _self_]
label: TUSNaive
name: naive
