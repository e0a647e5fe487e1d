title: 'Kirchmeyer, thesis, Table B.4: the bound''s terms'
scale: 1
digits: 2
note: Term (C) is in thousandths. Ours are at the last step; the published ones are the best over
  epochs. Distances depend on the latent space, so compare the columns, not the levels.
metric: bound/alignment
compare: columns
rivals: ['^\(A', '^\(L', '^\(C']
columns:
- name: (A) OSTAR
  run: method=ostar method.im=false
  metric: bound/alignment
- name: (A) OSTAR+IM
  run: method=ostar
  metric: bound/alignment
- name: (L) OSTAR
  run: method=ostar method.im=false
  metric: bound/label
- name: (L) OSTAR+IM
  run: method=ostar
  metric: bound/label
- name: (C) OSTAR
  run: method=ostar method.im=false
  metric: bound/classification
  scale: 1000
- name: (C) OSTAR+IM
  run: method=ostar
  metric: bound/classification
  scale: 1000
rows:
- name: MNIST→USPS balanced
  run: data=digits data.source=mnist data.imbalance=balanced
  published: 49.83 | 16.56 | 1.45 | 0.18 | 2.19 | 0.918
- name: MNIST→USPS mild
  run: data=digits data.source=mnist data.imbalance=mild
  published: 39.31 | 19.13 | 10.78 | 0.24 | 1.65 | 0.931
- name: MNIST→USPS high
  run: data=digits data.source=mnist data.imbalance=high
  published: 38.60 | 21.10 | 12.78 | 0.74 | 1.76 | 0.510
- name: USPS→MNIST balanced
  run: data=digits data.source=usps data.imbalance=balanced
  published: 235.43 | 86.65 | 7.08 | 0.52 | 4.46 | 0.495
- name: USPS→MNIST mild
  run: data=digits data.source=usps data.imbalance=mild
  published: 188.67 | 104.66 | 20.99 | 1.05 | 3.98 | 0.399
- name: USPS→MNIST high
  run: data=digits data.source=usps data.imbalance=high
  published: 181.64 | 123.83 | 21.62 | 0.82 | 4.51 | 0.616
