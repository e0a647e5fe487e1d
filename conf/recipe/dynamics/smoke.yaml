# @package _global_
method:
  steps: 12
  batch_size: 2
  validations: 4
shared:
  newton_steps: 1
  adapt_steps: 4
