# The whole `tus mine` process, timed as an outside miner is.
label: tus mine
name: cli
command: "{python} -m tus mine {input} {flags} --format spmf -o {output}"
