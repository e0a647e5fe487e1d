# @package data
observed: 1.0 # the chance that a point is observed
test_observed: null # a share of its own draws other points for the test
own_grids: false # other points for each trajectory
history: 1 # frames that a forecast is given
