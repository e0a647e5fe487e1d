# @package _global_
defaults:
  - /model: field_mlp
  - _self_
model:
  input_spread: null
method:
  steps: 10000
  batch_size: 64
  late_share: 0.06
  lr: 1.0e-2
  weight_decay: 1.0e-8
shared:
  context_weight: 1.0e-4
  l1: 1.0e-7
  newton_steps: 8
  prior: 1.0e-5
