label: Sepsis
_target_: tus.experiments.measuring.data.from_data_dir
file: process/sepsis.csv.gz
sequence: case_id
time: timestamp
item: activity
utility: 1
