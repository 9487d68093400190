# @package _global_
# What the paper leaves unsaid, chosen otherwise. Its report sets each choice beside the records one folder up.
out: results/sensitivity
report: tus.experiments.reporting.sensitivity.publish
time_limit: 25
repeat_seconds: 1.2
max_repeats: 3
plan:
  ds1:
    - &ds1
      dataset: [ds1]
      algorithm: &algorithms [fast, tus, naive_sort, naive_insert, naive_sru, naive, uspan_sru]
      k: [10, 100, 1000, 3000]
      dataset.label: ['DS1, with no prices']
      dataset.pricing: &flat [{_target_: tus.generators.utilities.Pricing, max_price: 1, max_quantity: 10}]
    - <<: *ds1
      dataset.label: ['DS1, with wider prices']
      dataset.pricing: &wide [{_target_: tus.generators.utilities.Pricing, price_sigma: 2, max_price: 100000}]
  ds2:
    - &ds2
      dataset: [ds2]
      algorithm: *algorithms
      k: [10, 300, 3000, 10000]
      dataset.label: ['DS2, with no prices']
      dataset.pricing: *flat
    - {<<: *ds2, dataset.label: ['DS2, with wider prices'], dataset.pricing: *wide}
  ds3: {dataset: [foodmart_units, foodmart_classes], algorithm: *algorithms, k: [10, 100, 1000, 4000]}
