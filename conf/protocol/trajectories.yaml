# @package data
test: 0.2 # the last share of each known environment's trajectories is scored, not trained on
adapt_trajectories: 1
