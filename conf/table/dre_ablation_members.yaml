title: 'Gruber et al., ablation 4: the number of members'
scale: 1
digits: 3
note: KuLSIF at the median width. The paper shows this as curves.
metric: test/bregman
compare: columns
columns:
- name: Constant
  metric: constant/bregman
- name: Cross-validation
  metric: rules/cross_validation/bregman
- name: BMA
  metric: rules/bma/bregman
- name: Super Learner
  metric: rules/super_learner/bregman
- name: Aggregation
  metric: rules/simplex/bregman
- name: Average
  metric: rules/average/bregman
rows:
- name: 2 members
  run: data=gaussian_mixtures method=kulsif method.widths=[1] method.learn_columns=false method.stop_early=false
    method.regularisations=[1e-3,1e-2]
  cases: &cases [data.index=0, data.index=1, data.index=2, data.index=3, data.index=4, data.index=5,
    data.index=6, data.index=7, data.index=8, data.index=9]
- name: 5 members
  run: data=gaussian_mixtures method=kulsif method.widths=[1] method.learn_columns=false method.stop_early=false
    method.regularisations=[1e-3,1e-2,1e-4,1e-1,1e-5]
  cases: *cases
- name: 8 members
  run: data=gaussian_mixtures method=kulsif method.widths=[1] method.learn_columns=false method.stop_early=false
    method.regularisations=[1e-3,1e-2,1e-4,1e-1,1e-5,1,1e-6,10]
  cases: *cases
- name: 11 members
  run: data=gaussian_mixtures method=kulsif method.widths=[1] method.learn_columns=false method.stop_early=false
    method.regularisations=[1e-3,1e-2,1e-4,1e-1,1e-5,1,1e-6,10,100,1000,10000]
  cases: *cases
