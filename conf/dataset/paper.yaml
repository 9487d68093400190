label: Table I
_target_: tus.datasets.load
name: paper
