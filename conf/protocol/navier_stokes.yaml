# @package data
train_trajectories: 16 # per environment
adapt_trajectories: 1
test_trajectories: 32
grid: null # in place of the paper's new environments: so many along each parameter
