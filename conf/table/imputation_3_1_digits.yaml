title: 'Kirchmeyer, thesis, Table 3.1: digits with half missing, adversarial'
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
- name: Source-Full
  run: method=erm data.missing=null selection=oracle
  published: 71.5 ± 2.7 | 74.2 ± 2.7 | 58.1 ± 1.1 | 28.3 ± 1.4
- name: Source-Full, label-free
  run: method=erm data.missing=null selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Full
  run: method=dann data.missing=null selection=oracle
  published: 85.8 ± 3.2 | 94.6 ± 2.1 | 78.0 ± 3.4 | 60.8 ± 3.8
- name: Adaptation-Full, label-free
  run: method=dann data.missing=null selection=oracle
  metric: last/target_accuracy
- name: Source-ZeroImputation
  run: method=erm method.missing=zero selection=oracle
  published: 25.7 ± 3.7 | 39.2 ± 2.6 | 31.5 ± 2. | 14.4 ± 1.1
- name: Source-ZeroImputation, label-free
  run: method=erm method.missing=zero selection=oracle
  metric: last/target_accuracy
- name: Adaptation-ZeroImputation
  run: method=dann method.missing=zero selection=oracle
  published: 48.4 ± 4.8 | 67.5 ± 2.2 | 47.1 ± 5.7 | 34.7 ± 2.5
- name: Adaptation-ZeroImputation, label-free
  run: method=dann method.missing=zero selection=oracle
  metric: last/target_accuracy
- name: Source-IgnoreComponent
  run: method=erm method.missing=ignore selection=oracle
  published: 52.9 ± 9.7 | 54.3 ± 1.6 | 44.6 ± 1.9 | 19.1 ± 2.6
- name: Source-IgnoreComponent, label-free
  run: method=erm method.missing=ignore selection=oracle
  metric: last/target_accuracy
- name: Adaptation-IgnoreComponent
  run: method=dann method.missing=ignore selection=oracle
  published: 71.5 ± 3.2 | 80.0 ± 1.4 | 45.5 ± 1.9 | 29.4 ± 1.6
- name: Adaptation-IgnoreComponent, label-free
  run: method=dann method.missing=ignore selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Imputation
  run: method=imputation selection=oracle
  published: 74.2 ± 2.3 | 81.4 ± 0.8 | 53.8 ± 1.4 | 57.9 ± 2.3
- name: Adaptation-Imputation, label-free
  run: method=imputation selection=oracle
  metric: last/target_accuracy
- name: Source-Iterative
  run: method=erm method.missing=iterative selection=oracle
- name: Source-Iterative, label-free
  run: method=erm method.missing=iterative selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Iterative
  run: method=dann method.missing=iterative selection=oracle
- name: Adaptation-Iterative, label-free
  run: method=dann method.missing=iterative selection=oracle
  metric: last/target_accuracy
