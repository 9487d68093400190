label: Online Retail
_target_: tus.experiments.measuring.data.from_data_dir
file: online_retail/sales.txt.gz
