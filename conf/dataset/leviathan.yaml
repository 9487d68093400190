label: Leviathan
_target_: tus.datasets.load
name: leviathan
