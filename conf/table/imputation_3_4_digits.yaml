title: 'Kirchmeyer, thesis, Table 3.4: ablations on digits'
note: The published figures are each run's best, so an oracle's.
metric: target/accuracy
columns:
- {name: M→U, run: data=half_digits data.source=mnist data.target=usps}
- {name: U→M, run: data=half_digits data.source=usps data.target=mnist}
- {name: S→M, run: data=half_digits data.source=svhn data.target=mnist}
- {name: M→MM, run: data=half_digits data.source=mnist data.target=mnist_m}
rows:
- name: No adaptation
  run: method=imputation selection=oracle method.align_weight=0
  published: 64.2 ± 1.8 | 51.3 ± 2.5 | 44.5 ± 1.4 | 24.1 ± 2.6
- name: MSE alone
  run: method=imputation selection=oracle method.match_weight=0
  published: 71.9 ± 3.7 | 81.4 ± 1.2 | 52.5 ± 3.7 | 56.5 ± 2.8
- name: ADV alone
  run: method=imputation selection=oracle method.mse_weight=0
  published: 28.6 ± 3.2 | 39.4 ± 5.2 | 28.8 ± 3.8 | 30.0 ± 3.7
- name: ADV + 0.005 MSE
  run: method=imputation selection=oracle method.mse_weight=5e-3
  published: 47.8 ± 3.7 | 49.6 ± 5.8 | 46.0 ± 2.6 | 50.6 ± 2.2
- name: ADV + MSE
  run: method=imputation selection=oracle
  published: 74.2 ± 2.3 | 81.4 ± 0.8 | 53.8 ± 1.4 | 57.9 ± 2.3
