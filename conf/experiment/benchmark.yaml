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
    dataset: [foodmart, ds1, ds2, leviathan, sign, scalability10k, kosarak10k, bms, journey_january, msnbc]
    k: [100, 1000]
    algorithm: [fast, cli, tkcm, husp_sp]
  contiguous:
    dataset: [ds1, leviathan, sign, kosarak10k, bms, msnbc]
    k: [1000]
    max_gap: [1]
    algorithm: [cli, fucpm]
  rules:
    - dataset: [leviathan]
      min_utility: [20000]
      <<: &rules {min_confidence: [0.6], max_copies: [1], algorithm: [cli_rules, rsc]}
    - {dataset: [sign], min_utility: [30000], <<: *rules}
    - {dataset: [kosarak10k], min_utility: [19000], <<: *rules}
  frequent:
    - dataset: [sign]
      min_utility: [50]
      <<: &frequent {rank_by: [support], time_limit: [30], algorithm: [cli, prefixspan, cm_spade, htminer]}
    - {dataset: [leviathan], min_utility: [100], <<: *frequent}
    - {dataset: [kosarak10k], min_utility: [20], <<: *frequent}
    - {dataset: [bms], min_utility: [38], <<: *frequent}
    - {dataset: [msnbc], min_utility: [300], <<: *frequent}
  most_frequent:
    {dataset: [sign, leviathan, kosarak10k, bms, msnbc], rank_by: [support], k: [10000], time_limit: [30], algorithm: [cli, tks]}
  measures:
    - {dataset: [journey_categories], algorithm: [fast], rank_by: [support, occasions], k: [1000]}
    - {dataset: [journey_categories], algorithm: [fast], rank_by: [average]}
    - {dataset: [bms], algorithm: [fast], rank_by: [support], min_utility: [30], closed: [true]}
  candidates:
    - dataset: &counted [ds2, leviathan, sign]
      algorithm: [tkus, tkus_java, husp_sp]
      k: [100]
      <<: &once {threads: [1], max_repeats: [1]}
    - {dataset: *counted, algorithm: [husp_trsu], algorithm.needs_threshold: [true], k: [100], <<: *once}
  ideas:
    - dataset: &for_ideas [ds1, ds2, foodmart, journey_january, leviathan]
      algorithm: [naive]
      algorithm.plus: [null, sru, pre_insertion, sorting, rsu, two_sequences, peu_order, trsu, iip, one_pass]
      <<: &idea {k: [10], threads: [1], time_limit: [30], repeat_seconds: [1]}
    - {dataset: *for_ideas, algorithm: [tus, hus_span, tkus, husp_trsu, fast], <<: *idea}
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
  questions:
    - max_length: [3, 6]
      <<: &asked
        dataset:
          [bms, kosarak10k, msnbc, leviathan, sign, sepsis, online_retail_invoices, hospital, journey_types, journey_categories]
        algorithm: [fast]
        k: [20]
        ties: [first]
        time_limit: [30]
        max_repeats: [1]
    - {closed: [true], max_length: [6], <<: *asked}
    - {max_gap: [3], max_length: [6], <<: *asked}
    - {dataset: &undated [bms, kosarak10k, msnbc, leviathan, sign], within: [10], max_length: [5], <<: *asked}
    - {dataset: *undated, max_wait: [3], max_length: [5], <<: *asked}
    - dataset: &dated [sepsis, online_retail_invoices, hospital, journey_types, journey_categories]
      within: [30d]
      max_length: [5]
      <<: *asked
    - {dataset: *dated, max_wait: [7d], max_length: [5], <<: *asked}
    # Each ends with its tenth best item.
    - {dataset: [bms], ends_with: [33433], max_length: [5], <<: *asked}
    - {dataset: [kosarak10k], ends_with: [87], max_length: [5], <<: *asked}
    - {dataset: [msnbc], ends_with: [10], max_length: [5], <<: *asked}
    - {dataset: [leviathan], ends_with: [290], max_length: [5], <<: *asked}
    - {dataset: [sign], ends_with: [24], max_length: [5], <<: *asked}
    - {dataset: [sepsis], ends_with: [Release A], max_length: [5], <<: *asked}
    - {dataset: [online_retail_invoices], ends_with: ['23298'], max_length: [5], <<: *asked}
    - {dataset: [hospital], ends_with: [calcium], max_length: [5], <<: *asked}
    - {dataset: [journey_types], ends_with: [SNACKS/APPETIZERS], max_length: [5], <<: *asked}
    - {dataset: [journey_categories], ends_with: [CANDY - PACKAGED], max_length: [5], <<: *asked}
    - {diverse: [true], max_length: [4], <<: *asked}
    - {against: [order], max_length: [2, 3], <<: *asked}
    - {against: [baskets], max_length: [3], <<: *asked}
    - {max_length: [null, 20], time_limit: [5], <<: *asked}
    - {min_support: [0.01], time_limit: [5], <<: *asked}
    - {max_gap: [1], time_limit: [5], <<: *asked}
  findings:
    - {dataset: [journey_categories, journey], against: [baskets], max_length: [2, 3, 4], <<: *asked}
    - {dataset: [journey_categories], outcome: [BEEF], max_length: [2, 3], <<: *asked}
    - {dataset: [msnbc], outcome: [14], max_length: [4], <<: *asked}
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
    - {dataset: [journey_categories], max_gap: [1], max_length: [4], algorithm.without: [null, halves], <<: *switches}
    - dataset: [journey_categories]
      against: [order]
      max_length: [3]
      algorithm.without: [null, dense_scoring]
      time_limit: [45]
      <<: *switches
    - {dataset: [journey_categories], rank_by: [support], algorithm.without: [null, rare_items, bitmaps, rounds], <<: *switches}
    - {dataset: [journey_categories], rank_by: [average], algorithm.without: [null, average_insertion], <<: *switches}
  size: {dataset: [ds1], algorithm: [fast], dataset.D: [10000, 30000, 100000, 300000, 1000000]}
  threads: {dataset: [ds1, sign, leviathan], algorithm: [fast], k: [10000], threads: [1, 2, 4]}
  whole_year: {dataset: [journey], algorithm: [fast], threads: [1, 2]}
