label: Complete Journey by type
_target_: tus.datasets.load
name: journey_types
