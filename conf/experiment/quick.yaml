# @package _global_
defaults: [reproduce, _self_]
out: results/quick
time_limit: 1
ds4_limit: null
repeat_seconds: 0.1
seeds: [0]
plan:
  ds1: {k: [10], dataset.D: [10000]}
  ds1_one_pass: {dataset.D: [10000]}
  ds1_uspan: {dataset.D: [10000]}
  ds2: {k: [10, 1000]}
  ds3: {k: [10]}
  ds4: {k: [20]}
  journey: {k: [1]}
