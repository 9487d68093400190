# @package _global_
defaults: [reproduce, _self_]
time_limit: 3600
ds4_limit: null
repeat_seconds: 10
max_repeats: 5
plan:
  ds1: {k: [10, 30, 100, 300, 1000, 2000, 5000]}
  ds2: {k: [10, 100, 300, 1000, 3000, 10000]}
  ds3: {k: [10, 100, 1000, 3000, 10000]}
  ds4: {k: [1, 3, 10, 20, 40, 100]}
  journey: {k: [1, 10, 30, 100, 1000]}
