label: Complete Journey January
_target_: tus.datasets.load
name: journey_january
