# @package _global_
defaults:
  - /model: resnet50_ostar
  - _self_

data:
  validation: 0.0 # the thesis trains on the whole source
method:
  epochs: ${case:${data.name},{visda:150},100}
  batch_size: 200
  lr: ${case:${data.name},{visda:5.0e-4},1.0e-3}
  betas: [0.5, 0.999]
  lr_decay: 0.75
  pretrain: ${case:${data.name},{visda:0.03333},0.21} # 5 and 21 epochs
  sees_target: true
shared:
  wasserstein: critic
  wasserstein_weight: ${case:${data.name},{visda:5.0e-3},1.0e-3}
  critic_hidden: ${case:${data.name},{visda:[100]},[256]}
  critic_lr: ${case:${data.name},{visda:5.0e-4},1.0e-2}
  late_from: ${case:${data.name},{visda:0.06667},0.3} # epochs 10 and 30
  refresh: ${case:${data.name},{visda:[0.01333,0.03333]},[0.02,0.1]}
  estimate_rows: null
  restarts: 20
