# RSC starts the miner of rules on {input} at {min_utility} and {min_confidence}, and prints its statistics.
# It needs lines with no space at their start, which is how they are written.
label: RSC
name: rsc
command: ${oc.env:RSC,null}
fixed: {max_copies: 1}
answer:
  count: 'rules count: (\d+)'
  of: rules
