defaults:
  - _self_
  - dataset: ds2
  - algorithm: fast
  - experiment: null

k: 100
ties: drop
threads: 1          # null: all cores
time_limit: 60      # seconds for one run
memory_limit: 8000  # MB
repeat_seconds: 0.6 # a run is repeated until this much time is spent...
max_repeats: 5      # ...or this often
runs: runs          # folder of raw records and sweep outputs
export: null        # write the data set to this SPMF file, and run nothing

# Set by experiments.
plan: null
out: null
report: null
redraw: false       # draw from `out`/records.jsonl, and run nothing

hydra:
  output_subdir: null
  job:
    chdir: false
  run:
    dir: ${runs}/sweeps/${now:%Y-%m-%d_%H-%M-%S-%f}
  sweep:
    dir: ${hydra.run.dir}
  callbacks:
    summary:
      _target_: tus.experiments.app.Summary
  help:
    app_name: tus-bench
    header: |
      Times the miners. For example: tus-bench -m dataset=ds2,foodmart algorithm=tus,naive k=10,100,1000
