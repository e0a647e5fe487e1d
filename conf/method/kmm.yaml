# @package _global_
defaults:
  - kulsif
  - _self_
about:
  method:
    summary: density ratio by kernel mean matching
    problem: comparison
    needs: target
method:
  name: kmm
  estimator: kmm
