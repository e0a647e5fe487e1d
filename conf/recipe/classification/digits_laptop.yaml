# @package _global_
defaults:
  - /model: small_cnn
  - _self_

data:
  size: 18
  augment: true
method:
  steps: 1000
  batch_size: 128
  lr: 2.0e-3
  betas: [0.5, 0.999]
  lr_decay: 0.75
  pretrain: 0.5
shared:
  late_phase: 0.6
  refresh: [0.05, 0.05]
