# @package _global_
defaults:
  - /model: mlp
  - _self_

data:
  _target_: ood_runner.data.user_table.UserTable
  validation: 0.1
  target_labelled: null # rows, or a share, of the target to train on with their labels
  missing: null # what the target lacks: [columns], first or second
  missing_share: 0.5
method:
  steps: 400
  batch_size: 200
  lr: 1.0e-3
  betas: [0.5, 0.999]
  lr_decay: 0.75
  pretrain: 0.6
shared:
  late_phase: 0.7
  refresh: [0.05, 0.05]
