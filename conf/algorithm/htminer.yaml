# HTMINER starts the miner, as in: HTMiner -folder {input_folder}/ -file {input_stem} -thr {min_utility} -out {output}
label: HTMiner
name: htminer
command: ${oc.env:HTMINER,null}
needs_threshold: true
fixed: {rank_by: support}
# It takes a minus sign before the first item of each itemset.
rewrite: [[' -1 -2 SUtility:.*', ''], ['^(?=\d)', '-'], [' -1 (?=\d)', ' -'], ['\[-?\d+\]', '']]
answer:
  count: 'total of (\d+) patterns'
  without_single_items: true
