# @package _global_
defaults:
  - kulsif
  - _self_
about:
  method:
    summary: density ratio by kernel least squares on the domain label
    problem: comparison
    needs: target
method:
  name: sq
  estimator: sq
