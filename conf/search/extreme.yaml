# @package _global_
search:
  name: extreme
  trials: 20
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      trial: range(${search.trials})
