title: 'Kirchmeyer, thesis, Table B.5: the transport weight, by shift'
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
- name: Source
  run: method=erm
rows:
- name: MNIST→USPS balanced
  run: data=digits data.source=mnist data.imbalance=balanced
  published: 94.92 ± 0.6 | 96.02 ± 0.2 | 95.12 ± 0.6 | 89.76 ± 1.2 | 91.95 ± 1.2 | 87.03 ± 1.8 | 86.02
    ± 1.4
- name: MNIST→USPS mild
  run: data=digits data.source=mnist data.imbalance=mild
  published: 88.28 ± 1.5 | 88.63 ± 1.3 | 91.77 ± 1.2 | 90.17 ± 1.7 | 88.51 ± 1.2 | 88.42 ± 1.6 | 89.08
    ± 0.5
- name: MNIST→USPS high
  run: data=digits data.source=mnist data.imbalance=high
  published: 85.24 ± 1.6 | 85.38 ± 1.4 | 88.55 ± 1.1 | 89.10 ± 1.2 | 88.82 ± 1.1 | 86.94 ± 1.1 | 86.73
    ± 1.9
