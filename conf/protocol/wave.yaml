# @package data
defaults:
  - any_field@_here_
  - _self_
train_trajectories: 512
test_trajectories: 32
resolution: 64
test_resolution: null
horizon: 10 # test frames beyond the training horizon
refinement: 1 # test frames for each training frame
