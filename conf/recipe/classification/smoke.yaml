# @package _global_
method:
  steps: 12
  batch_size: 16
  probe_steps: 4
  validations: 4
