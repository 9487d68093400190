# HUSP_SP starts the miner on {input} at the threshold {share}, and prints its statistics.
label: HUSP-SP (ξ*)
name: husp_sp
command: ${oc.env:HUSP_SP,null}
needs_threshold: true
answer:
  count: 'HUSPs: (\d+)'
known_miscounts:
  - {threshold: 6779, patterns: 9999}  # Leviathan has 10,009
