# @package _global_
defaults:
  - maml
  - _self_
about:
  method:
    summary: maml with a learnt rate for each weight
    problem: dynamics
method:
  name: meta_sgd
  rates: per_weight
