# @package _global_
defaults:
  - /model: resnet50
  - _self_

method:
  steps: 160
  batch_size: 200
  lr: 3.0e-3
  betas: [0.5, 0.999]
  lr_decay: 0.75
  pretrain: 0.375
  diversity_weight: 2.0
shared:
  late_phase: 0.5
  refresh: [0.1, 0.1]
