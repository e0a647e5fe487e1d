# @package data
defaults:
  - wave@_here_
  - _self_
train_trajectories: 64
test_trajectories: 16
