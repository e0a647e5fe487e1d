title: 'Kirchmeyer, thesis, Table 3.1: digits with half missing, by optimal transport'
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
  run: method=deep_jdot data.missing=null selection=oracle
  published: 92.6 ± 1.7 | 93.9 ± 0.6 | 76.1 ± 1.4 | 46.9 ± 3.9
- name: Adaptation-Full, label-free
  run: method=deep_jdot data.missing=null selection=oracle
  metric: last/target_accuracy
- name: Adaptation-ZeroImputation
  run: method=deep_jdot method.missing=zero selection=oracle
  published: 60.9 ± 6.3 | 65.3 ± 5.2 | 37.5 ± 6.2 | 20.2 ± 2.5
- name: Adaptation-ZeroImputation, label-free
  run: method=deep_jdot method.missing=zero selection=oracle
  metric: last/target_accuracy
- name: Adaptation-IgnoreComponent
  run: method=deep_jdot method.missing=ignore selection=oracle
  published: 64.0 ± 5.0 | 72.0 ± 1.8 | 47.9 ± 1.8 | 26.8 ± 4.4
- name: Adaptation-IgnoreComponent, label-free
  run: method=deep_jdot method.missing=ignore selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Imputation
  run: method=imputation method.divergence=ot selection=oracle
  published: 66.8 ± 1.3 | 72.5 ± 2.7 | 49.2 ± 1.5 | 29.2 ± 1.4
- name: Adaptation-Imputation, label-free
  run: method=imputation method.divergence=ot selection=oracle
  metric: last/target_accuracy
- name: Adaptation-Iterative
  run: method=deep_jdot method.missing=iterative selection=oracle
- name: Adaptation-Iterative, label-free
  run: method=deep_jdot method.missing=iterative selection=oracle
  metric: last/target_accuracy
