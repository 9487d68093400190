# @package _global_
out: results
report: tus.experiments.reporting.reproduction.publish
time_limit: 10
repeat_seconds: 1.2  # so a run under 0.6 s gets the three repeats that measure its noise
max_repeats: 3
algorithms: [fast, tus, naive_sort, naive_insert, naive_sru, naive, uspan, printed]
seeds: [0, 1, 2]
plan:
  ds1: {dataset: [ds1], dataset.seed: "${seeds}", algorithm: "${algorithms}", k: [10, 100, 1000]}
  ds2: {dataset: [ds2], dataset.seed: "${seeds}", algorithm: "${algorithms}", k: [10, 300, 10000]}
  ds3: {dataset: [foodmart], algorithm: "${algorithms}", k: [10, 100, 1000]}
  claim_6: {dataset: [bms], algorithm: [tus, naive], k: [20], time_limit: [40], skip_after_limit: [false]}
  ds4: {dataset: [bms], algorithm: "${algorithms}", k: [1, 3, 20]}
  journey: {dataset: [journey_january], algorithm: "${algorithms}", k: [1, 10, 100]}
  ds1_one_pass:
    <<: &one_pass {algorithm: [tus, naive_sort, naive_insert, naive_sru, naive], algorithm.plus: [one_pass]}
    dataset: [ds1]
    dataset.seed: ${seeds}
    k: ${..ds1.k}
  ds2_one_pass: {<<: *one_pass, dataset: [ds2], dataset.seed: "${seeds}", k: "${..ds2.k}"}
  ds3_one_pass: {<<: *one_pass, dataset: [foodmart], k: "${..ds3.k}"}
  ds4_one_pass: {<<: *one_pass, dataset: [bms], k: "${..ds4.k}"}
  journey_one_pass: {<<: *one_pass, dataset: [journey_january], k: "${..journey.k}"}
