# @package data
defaults:
  - any_field@_here_
  - _self_
trajectory: trajectory # the names of these columns, or dimensions
time: time
later: 0.25 # the last share of the frames is not trained on
test: 0.2 # nor the last share of the trajectories, if there are several
horizon: null # of one long record: the frames forecast in each of in_t and out_t
period: null # of a known cycle, in the unit of time; dates count in days
