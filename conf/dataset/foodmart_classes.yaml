label: FoodMart (DS3), by product class
_target_: tus.datasets.load
name: foodmart_classes
