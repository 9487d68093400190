# The Python function that the setting `miner` names.
label: Your miner
name: own
python: true
needs_threshold: false  # true: call it with ξ* as min_utility, in place of k
