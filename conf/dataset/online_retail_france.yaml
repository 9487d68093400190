label: Online Retail France
_target_: tus.experiments.measuring.data.from_data_dir
file: online_retail/france.txt
