# @package _global_
defaults:
  - /model: group_norm_cnn
  - _self_

selection: validation
method:
  steps: 5001
  batch_size: 64
  lr: 1.0e-3
  validations: 50
ranges:
  extreme: # DomainBed's ranges for the MNIST sets
    lr: {times_between: [0.03162, 3.162]}
    batch_size: {times_between: [0.125, 8]}
    dropout: null
    weight_decay: null
