# @package _global_
# On VisDA, OSTAR passes the baselines' milestones in 30 epochs where they take 150.
method:
  epochs: ${case:${data.name},{visda:30},100}
  pretrain: ${case:${data.name},{visda:0.16667},0.21}
  late_from: ${case:${data.name},{visda:0.33333},0.3}
  refresh: ${case:${data.name},{visda:[0.06667,0.16667]},[0.02,0.1]}
  critic_steps: 20
  transport_weight: 1.0e-5
  map_blocks: 10
  map_lr: ${.lr}
