defaults: [/strategy_switches@_here_, _self_]
label: TUS-Fast
name: fast
