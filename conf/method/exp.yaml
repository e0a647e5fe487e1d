# @package _global_
defaults:
  - kulsif
  - _self_
about:
  method:
    summary: density ratio by the exponential loss in a kernel space
    problem: comparison
    needs: target
method:
  name: exp
  estimator: exp
