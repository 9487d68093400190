label: FoodMart (DS3), by units sold
_target_: tus.datasets.load
name: foodmart_units
