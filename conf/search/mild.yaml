# @package _global_
search:
  name: mild
  trials: 20
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      trial: range(${search.trials})
