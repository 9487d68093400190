label: Complete Journey by department
_target_: tus.datasets.load
name: journey_departments
