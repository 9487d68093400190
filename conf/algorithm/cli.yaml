# The whole `tus mine` process, timed as an outside miner is.
label: tus mine
name: cli
command: "{python} -m tus mine {input} -k {k} --ties {ties} --format spmf -o {output}"
answer:
  line: '(?P<pattern>.*) #UTIL: (?P<utility>\d+)'
  between_itemsets: " -1"
