defaults: [/strategy_switches@_here_, _self_]
label: TUS
name: tus
