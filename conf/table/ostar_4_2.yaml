title: 'Kirchmeyer, thesis, Table 4.2: the role of the transport cost on MNIST→USPS'
note: The thesis shows this table as curves; its accuracies are taken from Table B.5. Gains are varied
  at high imbalance.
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
- name: 'balanced: accuracy'
  run: data=digits data.source=mnist data.imbalance=balanced
  published: 94.92 ± 0.6 | 96.02 ± 0.2 | 95.12 ± 0.6 | 89.76 ± 1.2 | 91.95 ± 1.2 | 87.03 ± 1.8
- name: 'balanced: proportion error'
  run: data=digits data.source=mnist data.imbalance=balanced
  metric: target/proportion_l1
  scale: 1
  digits: 3
- name: 'balanced: transport cost'
  run: data=digits data.source=mnist data.imbalance=balanced
  metric: map/transport_cost
  scale: 1
  digits: 2
- name: 'mild: accuracy'
  run: data=digits data.source=mnist data.imbalance=mild
  published: 88.28 ± 1.5 | 88.63 ± 1.3 | 91.77 ± 1.2 | 90.17 ± 1.7 | 88.51 ± 1.2 | 88.42 ± 1.6
- name: 'mild: proportion error'
  run: data=digits data.source=mnist data.imbalance=mild
  metric: target/proportion_l1
  scale: 1
  digits: 3
- name: 'mild: transport cost'
  run: data=digits data.source=mnist data.imbalance=mild
  metric: map/transport_cost
  scale: 1
  digits: 2
- name: 'high: accuracy'
  run: data=digits data.source=mnist data.imbalance=high
  published: 85.24 ± 1.6 | 85.38 ± 1.4 | 88.55 ± 1.1 | 89.10 ± 1.2 | 88.82 ± 1.1 | 86.94 ± 1.1
- name: 'high: proportion error'
  run: data=digits data.source=mnist data.imbalance=high
  metric: target/proportion_l1
  scale: 1
  digits: 3
- name: 'high: transport cost'
  run: data=digits data.source=mnist data.imbalance=high
  metric: map/transport_cost
  scale: 1
  digits: 2
- name: 'gain 0.02: accuracy'
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.02
  published: 85.24 ± 1.6 | 85.38 ± 1.4 | 88.55 ± 1.1 | 89.10 ± 1.2 | 88.82 ± 1.1 | 86.94 ± 1.1
- name: 'gain 0.02: proportion error'
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.02
  metric: target/proportion_l1
  scale: 1
  digits: 3
- name: 'gain 0.02: transport cost'
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.02
  metric: map/transport_cost
  scale: 1
  digits: 2
- name: 'gain 0.1: accuracy'
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.1
  published: 84.62 ± 2.3 | 85.84 ± 1.1 | 88.41 ± 1.3 | 88.79 ± 1.2 | 87.90 ± 1.2 | 87.10 ± 1.0
- name: 'gain 0.1: proportion error'
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.1
  metric: target/proportion_l1
  scale: 1
  digits: 3
- name: 'gain 0.1: transport cost'
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.1
  metric: map/transport_cost
  scale: 1
  digits: 2
- name: 'gain 0.3: accuracy'
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.3
  published: 83.11 ± 2.4 | 84.45 ± 1.4 | 89.41 ± 1.6 | 91.00 ± 1.3 | 89.65 ± 0.7 | 86.23 ± 1.8
- name: 'gain 0.3: proportion error'
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.3
  metric: target/proportion_l1
  scale: 1
  digits: 3
- name: 'gain 0.3: transport cost'
  run: data=digits data.source=mnist data.imbalance=high method.map_gain=0.3
  metric: map/transport_cost
  scale: 1
  digits: 2
