label: FoodMart (DS3)
_target_: tus.datasets.load
name: foodmart
