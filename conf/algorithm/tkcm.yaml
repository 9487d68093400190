# TKCM starts the miner, as in: java -cp DIR AlgoTKCM {input} {output} {k} w1s1c1m1f1r1
label: TKCM
name: tkcm
command: ${oc.env:TKCM,null}
ties: keep
answer:
  line: '<(?P<pattern>.*)>:(?P<utility>\d+)'
  between_itemsets: ")("
  items_run_together: true  # it writes the itemset of 1 and 23 as (123)
