# @package _global_
defaults: [reproduce, _self_]
time_limit: 1.5
max_repeats: 1
plan:
  ds1: {k: [1, 10]}
  ds2: {k: [10, 1000]}
  ds3: {k: [10, 1000]}
  ds4: {k: [1, 20]}
  journey: {k: [1, 30]}
