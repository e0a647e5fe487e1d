title: 'Gruber et al., Table 3: IWA on MiniDomainNet, by rule'
scale: 1
digits: 3
note: Means over the eleven methods.
metric: target/accuracy
columns:
- name: KuLSIF
  run: data=mini_domain_net method.align_weight=0.0,1e-4,1e-3,0.01,0.1,1.0,5.0,10.0
  cases: &cases1 [data.source=real data.target=clipart, data.source=real data.target=infograph, data.source=real
      data.target=painting, data.source=real data.target=quickdraw, data.source=real data.target=sketch]
  stage: post=dre post.dre.estimator=kulsif
- name: Exp
  run: data=mini_domain_net method.align_weight=0.0,1e-4,1e-3,0.01,0.1,1.0,5.0,10.0
  cases: *cases1
  stage: post=dre post.dre.estimator=exp
- name: LR
  run: data=mini_domain_net method.align_weight=0.0,1e-4,1e-3,0.01,0.1,1.0,5.0,10.0
  cases: *cases1
  stage: post=dre post.dre.estimator=lr
- name: SQ
  run: data=mini_domain_net method.align_weight=0.0,1e-4,1e-3,0.01,0.1,1.0,5.0,10.0
  cases: *cases1
  stage: post=dre post.dre.estimator=sq
rows:
- name: Cross-validation
  cases: &cases2 [method=mmda, method=codats, method=dann, method=cdan, method=dsan, method=dirt, method=adv_skm,
    method=homm, method=ddc, method=coral, method=cmd]
  metric: rules/cross_validation/target_accuracy
  published: 0.528 ± 0.011 | 0.513 ± 0.029 | 0.523 ± 0.017 | 0.510 ± 0.015
- name: BMA
  cases: *cases2
  metric: rules/bma/target_accuracy
  published: 0.528 ± 0.008 | 0.514 ± 0.027 | 0.523 ± 0.015 | 0.507 ± 0.015
- name: Super Learner
  cases: *cases2
  metric: rules/super_learner/target_accuracy
  published: 0.530 ± 0.010 | 0.514 ± 0.027 | 0.523 ± 0.011 | 0.511 ± 0.013
- name: Aggregation
  cases: *cases2
  metric: rules/simplex/target_accuracy
  published: 0.535 ± 0.010 | 0.526 ± 0.028 | 0.530 ± 0.011 | 0.525 ± 0.014
