# Your own file. Hydra mangles some paths, so the path can also come from TUS_FILE.
label: Your file
_target_: tus.read
path: ${oc.env:TUS_FILE}
sequence: null
time: null
item: null
utility: null
quantity: null
price: null
period: null
