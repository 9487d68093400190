label: Complete Journey by category
_target_: tus.datasets.load
name: journey_categories
