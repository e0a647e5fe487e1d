# @package _global_
model:
  hidden: []
method:
  steps: 1
