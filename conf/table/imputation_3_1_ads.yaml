title: 'Kirchmeyer, thesis, Table 3.1: cross-entropy on advertising data'
note: The thesis's second set, ads-real, is private, so it cannot be run. Ours are label-free; the
  published figures are each run's best.
metric: target/log_loss
scale: 1
digits: 3
columns:
- {name: ads-kaggle, run: data=criteo}
rows:
- name: Source-ZeroImputation
  run: method=erm method.missing=zero
  published: 0.545 ± 0.019
- name: Adaptation-ZeroImputation
  run: method=dann method.missing=zero
  published: 0.397 ± 0.0057
- name: Source-IgnoreComponent
  run: method=erm method.missing=ignore
  published: 0.406 ± 0.00046
- name: Adaptation-IgnoreComponent
  run: method=dann method.missing=ignore
  published: 0.403 ± 0.0030
- name: Adaptation-Imputation
  run: method=imputation
  published: 0.389 ± 0.014
- name: Adaptation-Iterative
  run: method=dann method.missing=iterative
- name: Adaptation-Imputation, refined (Table 3.3)
  run: method=imputation method.refine='${case:${budget},{paper:0.1},0.3}'
  published: 0.317 ± 0.0023
- name: without adaptation (Table 3.4)
  run: method=imputation method.align_weight=0
  published: 0.410 ± 0.0020
