title: 'Kirchmeyer, thesis, Table 3.3: digits, refined by pseudo-labels'
note: The published figures are each run's best, so an oracle's. Label-free rows give the last step of
  the same runs.
metric: target/accuracy
rivals: ['^(?!.*Full)']
columns:
- {name: M→U, run: data=half_digits data.source=mnist data.target=usps}
- {name: U→M, run: data=half_digits data.source=usps data.target=mnist}
- {name: S→M, run: data=half_digits data.source=svhn data.target=mnist}
- {name: M→MM, run: data=half_digits data.source=mnist data.target=mnist_m}
rows:
- name: Adaptation-Full
  run: method=dann data.missing=null method.refine='${case:${budget},{paper:0.1},0.3}' selection=oracle
  published: 95.9 ± 0.6 | 96.8 ± 0.6 | 83.3 ± 3.9 | 60.9 ± 3.7
- name: Adaptation-Full, label-free
  run: method=dann data.missing=null method.refine='${case:${budget},{paper:0.1},0.3}' selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Imputation
  run: method=imputation method.refine='${case:${budget},{paper:0.1},0.3}' selection=oracle
  published: 78.5 ± 1.6 | 82.5 ± 0.5 | 58.6 ± 1.8 | 58.2 ± 2.3
- name: Adaptation-Imputation, label-free
  run: method=imputation method.refine='${case:${budget},{paper:0.1},0.3}' selection=oracle
  metric: last/target_accuracy
- name: Adaptation-IgnoreComponent
  run: method=dann method.missing=ignore method.refine='${case:${budget},{paper:0.1},0.3}' selection=oracle
- name: Adaptation-IgnoreComponent, label-free
  run: method=dann method.missing=ignore method.refine='${case:${budget},{paper:0.1},0.3}' selection=oracle
  metric: last/target_accuracy
