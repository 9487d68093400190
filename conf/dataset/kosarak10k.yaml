label: Kosarak 10K
_target_: tus.datasets.load
name: kosarak10k
