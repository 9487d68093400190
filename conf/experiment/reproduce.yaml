# @package _global_
out: results
report: tus.experiments.reporting.reproduction.publish
time_limit: 25
ds4_limit: {times: 2, algorithm: tus, k: 20}  # TUS itself needs many seconds there
repeat_seconds: 1.2  # so a run under 0.6 s gets the three repeats that measure its noise
max_repeats: 3
skip_after_limit: false  # a run that is skipped decides no test
algorithms: [fast, tus, naive_sort, naive_insert, naive_sru, naive, uspan_sru, printed]
seeds: [0, 1, 2]
# The values of k lie on both sides of where the paper has +S overtake +I: 1,000, 1,000, 2,000 and 20.
plan:
  ds1: {dataset: [ds1], dataset.seed: "${seeds}", algorithm: "${algorithms}", k: [10, 100, 1000, 3000]}
  ds2: {dataset: [ds2], dataset.seed: "${seeds}", algorithm: "${algorithms}", k: [10, 300, 3000, 10000]}
  ds3: {dataset: [foodmart], algorithm: "${algorithms}", k: [10, 100, 1000, 4000]}
  ds4: {dataset: [bms], algorithm: "${algorithms}", k: [1, 3, 20, 40], relative_limit: ["${ds4_limit}"]}
  journey: {dataset: [journey_january], algorithm: "${algorithms}", k: [1, 10, 100]}
  ds3_shared: {dataset: [foodmart], algorithm: [fast, tus, naive], min_support: [2], k: [100]}
  # USpan decides no test, and can only do more work at a lower threshold.
  ds1_uspan:
    <<: &uspan {algorithm: [uspan], skip_after_limit: [true]}
    dataset: [ds1]
    dataset.seed: ${seeds}
    k: ${..ds1.k}
  ds2_uspan: {<<: *uspan, dataset: [ds2], dataset.seed: "${seeds}", k: "${..ds2.k}"}
  ds3_uspan: {<<: *uspan, dataset: [foodmart], k: "${..ds3.k}"}
  ds4_uspan: {<<: *uspan, dataset: [bms], k: "${..ds4.k}", relative_limit: ["${ds4_limit}"]}
  journey_uspan: {<<: *uspan, dataset: [journey_january], k: "${..journey.k}"}
  ds1_one_pass:
    <<: &one_pass {algorithm: [tus, naive_sru, naive], algorithm.plus: [one_pass], skip_after_limit: [true]}
    dataset: [ds1]
    k: ${..ds1.k}
  ds2_one_pass: {<<: *one_pass, dataset: [ds2], k: "${..ds2.k}"}
  ds3_one_pass: {<<: *one_pass, dataset: [foodmart], k: "${..ds3.k}"}
  ds4_one_pass: {<<: *one_pass, dataset: [bms], k: "${..ds4.k}", relative_limit: ["${ds4_limit}"]}
  journey_one_pass: {<<: *one_pass, dataset: [journey_january], k: "${..journey.k}"}
