# Your own file. Hydra mangles some paths, so the path can also come from TUS_FILE.
# Every keyword of tus.read is a setting, such as dataset.sequence.
defaults: [/log_options@_here_, _self_]
label: Your file
_target_: tus.read
path: ${oc.env:TUS_FILE}
