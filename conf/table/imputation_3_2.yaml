title: 'Kirchmeyer, thesis, Table 3.2: Amazon reviews with the first half of the features missing'
note: The published figures are each run's best, so an oracle's. Label-free rows give the last step of
  the same runs.
metric: target/accuracy
rivals: ['^(?!.*Full)']
columns:
- {name: D→E, run: data=amazon_reviews_400 data.source=dvd data.target=electronics}
- {name: B→K, run: data=amazon_reviews_400 data.source=books data.target=kitchen}
- {name: K→E, run: data=amazon_reviews_400 data.source=kitchen data.target=electronics}
- {name: D→B, run: data=amazon_reviews_400 data.source=dvd data.target=books}
rows:
- name: Source-Full
  run: method=erm data.missing=null selection=oracle
  published: 69.57 | 73.04 | 77.88 | 71.95
- name: Source-Full, label-free
  run: method=erm data.missing=null selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Full
  run: method=dann data.missing=null selection=oracle
  published: 73.62 | 74.09 | 79.63 | 72.65
- name: Adaptation-Full, label-free
  run: method=dann data.missing=null selection=oracle
  metric: last/target_accuracy
- name: Source-ZeroImputation
  run: method=erm method.missing=zero selection=oracle
  published: 58.51 | 60.52 | 66.27 | 61.15
- name: Source-ZeroImputation, label-free
  run: method=erm method.missing=zero selection=oracle
  metric: last/target_accuracy
- name: Adaptation-ZeroImputation
  run: method=dann method.missing=zero selection=oracle
  published: 64.51 | 61.08 | 68.02 | 62.80
- name: Adaptation-ZeroImputation, label-free
  run: method=dann method.missing=zero selection=oracle
  metric: last/target_accuracy
- name: Source-IgnoreComponent
  run: method=erm method.missing=ignore selection=oracle
  published: 60.21 | 62.03 | 67.62 | 64.35
- name: Source-IgnoreComponent, label-free
  run: method=erm method.missing=ignore selection=oracle
  metric: last/target_accuracy
- name: Adaptation-IgnoreComponent
  run: method=dann method.missing=ignore selection=oracle
  published: 61.02 | 64.08 | 68.47 | 66.00
- name: Adaptation-IgnoreComponent, label-free
  run: method=dann method.missing=ignore selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Imputation
  run: method=imputation selection=oracle
  published: 72.57 | 72.69 | 78.18 | 72.61
- name: Adaptation-Imputation, label-free
  run: method=imputation selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Iterative
  run: method=dann method.missing=iterative selection=oracle
- name: Adaptation-Iterative, label-free
  run: method=dann method.missing=iterative selection=oracle
  metric: last/target_accuracy
- name: Source-IgnoreComponent, second half missing
  run: method=erm method.missing=ignore data.missing=second selection=oracle
- name: Source-IgnoreComponent, second half missing, label-free
  run: method=erm method.missing=ignore data.missing=second selection=oracle
  metric: last/target_accuracy
- name: Adaptation-IgnoreComponent, second half missing
  run: method=dann method.missing=ignore data.missing=second selection=oracle
- name: Adaptation-IgnoreComponent, second half missing, label-free
  run: method=dann method.missing=ignore data.missing=second selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Imputation, second half missing
  run: method=imputation data.missing=second selection=oracle
- name: Adaptation-Imputation, second half missing, label-free
  run: method=imputation data.missing=second selection=oracle
  metric: last/target_accuracy
