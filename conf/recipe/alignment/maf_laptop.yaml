# @package _global_
data:
  rows: 200000
shared:
  steps: 2500
  transport_weight: 0.0
