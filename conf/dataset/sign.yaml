label: SIGN
_target_: tus.datasets.load
name: sign
