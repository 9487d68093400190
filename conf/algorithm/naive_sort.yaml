defaults: [/strategy_switches@_here_, _self_]
label: TUSNaive+S
name: naive_sort
