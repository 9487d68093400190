defaults:
  - _self_
  - constraints     # each constraint of tus.mine, such as max_length, is a setting
  - dataset: ds2
  - algorithm: fast
  - experiment: null
  - override hydra/job_logging: stdout  # Hydra's log file would stay empty, and give a traceback on a full disk

dataset:
  fraction: null    # take this share of the sequences, at random
  seed: null        # for that sample, and for generated data

k: 100
min_utility: null   # in place of k, in the data's own units or as a share of the total: 1.5%
rank_by: null       # utility by default; support, occasions, average, or the .py file of a measure
ties: drop
against: null       # baskets, order, items, rest, or a file that is read as dataset=file is
outcome: null       # an item, or a file with a yes or no for each sequence
seed: null          # for the shuffle of order
alpha: null         # these three go with those, and have the defaults of tus.mine
productive: null
paired: null
diverse: null
miner: null         # FILE.py:FUNCTION, for algorithm=own
miner_files: []     # further files and folders of an outside miner; an edit to one runs it again
threads: 1          # null: all cores for fast, with or without a strategy, and one for the others
time_limit: 60      # seconds for one run
memory_limit: 8000  # MB
repeat_seconds: 0.6 # a run is repeated until this much time is spent...
max_repeats: 5      # ...or this often
fresh: false        # run again even if there is a record
skip_after_limit: true  # skip a run if an easier one reached a limit
# Also time whole processes. A sweep with a command-line miner switches this on for its jobs.
whole_process: ${oc.decode:${oc.env:TUS_WHOLE_PROCESS,false}}
runs: runs          # folder of raw records and sweep outputs
export: null        # write the data set to this SPMF file, and run nothing

check: false        # compare a miner or a strategy with exhaustive enumeration, and time nothing
check_cases: 200    # on this many small databases...
check_medium: 20    # ...and with fast on this many larger ones
check_signed: false # with zero and negative utilities too

# Set by experiments.
plan: null
parts: null         # run only these parts of the plan, and keep the others' records in `out`
relative_limit: null  # in place of time_limit, as in {times: 2, algorithm: tus, k: 20}: twice that run's time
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
