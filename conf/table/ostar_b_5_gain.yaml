title: 'Kirchmeyer, thesis, Table B.5: the transport weight, by the map''s initial gain'
note: MNIST→USPS at high imbalance.
metric: target/balanced_accuracy
compare: columns
columns:
- name: λ=0
  run: method=ostar method.im=false method.transport_weight=0.0
- name: λ=0.001
  run: method=ostar method.im=false method.transport_weight=1e-3
- name: λ=0.01
  run: method=ostar method.im=false method.transport_weight=1e-2
- name: λ=0.1
  run: method=ostar method.im=false method.transport_weight=0.1
- name: λ=1
  run: method=ostar method.im=false method.transport_weight=1.0
- name: λ=10000
  run: method=ostar method.im=false method.transport_weight=1e4
rows:
- name: gain 0.02
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.02
  published: 85.24 ± 1.6 | 85.38 ± 1.4 | 88.55 ± 1.1 | 89.10 ± 1.2 | 88.82 ± 1.1 | 86.94 ± 1.1
- name: gain 0.1
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.1
  published: 84.62 ± 2.3 | 85.84 ± 1.1 | 88.41 ± 1.3 | 88.79 ± 1.2 | 87.90 ± 1.2 | 87.10 ± 1.0
- name: gain 0.3
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.3
  published: 83.11 ± 2.4 | 84.45 ± 1.4 | 89.41 ± 1.6 | 91.00 ± 1.3 | 89.65 ± 0.7 | 86.23 ± 1.8
