# @package _global_
defaults:
  - /problem: fields
  - /model: deeponet
  - _self_
about:
  method:
    summary: DeepONet from frame to frame
    problem: fields
method:
  name: deeponet
  _target_: ood_runner.methods.fields.stepping.Stepping
  log_mse: ${case:${budget},{paper:false},true} # descend the error's logarithm
  batch_size: 32
  lr: ${case:${budget},{paper:1.0e-5},1.0e-3}
