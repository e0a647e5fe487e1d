# @package _global_
defaults:
  - cavia_concat
  - _self_
about:
  method:
    summary: a context that modulates the last hidden features
    problem: dynamics
method:
  name: cavia_film
  conditioning: modulation
