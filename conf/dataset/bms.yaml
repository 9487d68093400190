label: BMS (DS4)
_target_: tus.datasets.load
name: bms
