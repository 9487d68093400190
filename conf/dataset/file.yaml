# Your own file. Hydra mangles some names, so the name can also come from TUS_FILE.
# Every keyword of tus.read but for shards is a setting, such as dataset.sequence, dataset.sql or "dataset.where=['day>=2024']".
defaults: [/log_options@_here_, _self_]
label: Your file
_target_: tus.read
file: ${oc.env:TUS_FILE,null}
