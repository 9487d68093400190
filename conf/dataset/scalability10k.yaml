label: Scalability 10K
_target_: tus.datasets.load
name: scalability10k
