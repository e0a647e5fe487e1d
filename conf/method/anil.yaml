# @package _global_
defaults:
  - maml
  - _self_
about:
  method:
    summary: maml that adapts the last layer alone
    problem: dynamics
method:
  name: anil
  step_cost: ${case:${budget},{laptop:2.0},1.0}
  layers: [-1]
