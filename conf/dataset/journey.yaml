label: Complete Journey
_target_: tus.datasets.load
name: journey
