# @package _global_
defaults:
  - /model: resnet50_full
  - _self_

selection: validation
method:
  steps: ${case:${data.name},{domain_net:15000},5001}
  batch_size: 32
  lr: 5.0e-5
  init: linear_probe
  probe_steps: 5001
  probe_lr: 5.0e-5
  validations: ${case:${data.name},{vlcs:100,domain_net:30},50} # every 50, 500 and 100 steps
  average_from: ${case:${data.name},{domain_net:0.00667},0.02} # step 100
  swad_tolerance: ${case:${data.name},{vlcs:1.2},1.3}
ranges:
  extreme:
    batch_size:
      times_between: [0.25, "${case:${data.name},{domain_net:1.0},1.414}"]
