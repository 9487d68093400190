label: MSNBC
_target_: tus.datasets.load
name: msnbc
