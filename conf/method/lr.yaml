# @package _global_
defaults:
  - kulsif
  - _self_
about:
  method:
    summary: density ratio by kernel logistic regression
    problem: comparison
    needs: target
method:
  name: lr
  estimator: lr
