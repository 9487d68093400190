# FUCPM starts the miner of contiguous patterns on {input} at the threshold {unrounded_share}, and prints its statistics.
label: FUCPM (ξ*)
name: fucpm
command: ${oc.env:FUCPM,null}
needs_threshold: true
fixed: {max_gap: 1}
respell: [[" SUtility", "  SUtility"]]
answer:
  count: 'HUCSPs\W+(\d+)'
