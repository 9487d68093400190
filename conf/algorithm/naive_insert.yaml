defaults: [/strategy_switches@_here_, _self_]
label: TUSNaive+I
name: naive_insert
