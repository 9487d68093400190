# @package _global_
out: results
report: tus.experiments.reproduction.publish
time_limit: 15
algorithms: [fast, tus, naive_sort, naive_insert, naive_sru, naive, uspan]
plan:
  ds1: {dataset: [ds1], algorithm: "${algorithms}", k: [10, 30, 100, 300, 1000]}
  ds2: {dataset: [ds2], algorithm: "${algorithms}", k: [10, 100, 1000, 3000, 10000]}
  ds3: {dataset: [foodmart], algorithm: "${algorithms}", k: [10, 100, 1000, 3000, 10000]}
  ds4: {dataset: [bms], algorithm: "${algorithms}", k: [1, 2, 3, 5, 10, 20]}
  journey: {dataset: [journey_january], algorithm: "${algorithms}", k: [1, 10, 30, 100, 1000]}
