# @package _global_
defaults:
  - /recipe/dynamics/trajectories_laptop
  - /recipe/dynamics/smoke
