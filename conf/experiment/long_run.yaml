# @package _global_
# Claim 6, with a limit that says more than that of `reproduce`.
out: results/long_run
report: tus.experiments.reporting.long_run.publish
relative_limit: {times: 100, algorithm: tus, k: 20}
plan:
  ds4: {dataset: [bms], algorithm: [tus, naive], k: [20]}
