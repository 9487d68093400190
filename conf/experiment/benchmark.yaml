# @package _global_
out: docs/benchmark
report: tus.experiments.reporting.benchmark.publish
ties: keep
threads: null
time_limit: 120
memory_limit: 12000
repeat_seconds: 2
plan:
  peers:
    dataset: [foodmart, ds1, ds2, leviathan, sign, scalability10k, kosarak10k, bms, journey_january]
    k: [100, 1000]
    algorithm: [fast, cli, tkcm, husp_sp]
  large_k: {dataset: [ds2, foodmart, leviathan, sign, scalability10k, kosarak10k], algorithm: [fast], k: [10000]}
  ablation:
    dataset: [foodmart, ds1, ds2, leviathan, sign, scalability10k, kosarak10k, bms, journey_january, long_rows]
    algorithm: [fast]
    k: [1000]
    algorithm.without: [null, seeding, trimming, dominance, pairing, one_pass, insertion, partners]
    threads: [1]
    time_limit: [10]
  dense:
    - {dataset: [journey_categories, journey_types], algorithm: [fast], max_length: [4, 6, 8]}
    - {dataset: [journey_departments], algorithm: [fast], max_length: [4, 6, 8, 12]}
    - {dataset: [online_retail], algorithm: [fast], k: [10], min_support: [null, 2]}
    - {dataset: [online_retail_france], algorithm: [fast], k: [10, 100], min_support: [2]}
  dense_ablation:
    - dataset: [journey_categories, journey_types]
      max_length: [4]
      <<: &switches
        algorithm: [fast]
        algorithm.without: [null, insertion, partners]
        threads: [1]
        time_limit: [10]
    - {dataset: [journey_departments], max_length: [8], <<: *switches}
    - {dataset: [online_retail_france], k: [10], min_support: [2], <<: *switches}
  size: {dataset: [ds1], algorithm: [fast], dataset.D: [10000, 30000, 100000, 300000, 1000000]}
  threads: {dataset: [ds1, sign, leviathan], algorithm: [fast], k: [10000], threads: [1, 2, 4]}
  whole_year: {dataset: [journey], algorithm: [fast], threads: [1, 2]}
