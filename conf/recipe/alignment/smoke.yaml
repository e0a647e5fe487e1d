# @package _global_
shared:
  steps: 8
  batch_size: 16
  hidden: [8]
  layers: 2
  search_steps: 3
