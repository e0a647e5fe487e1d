# @package _global_
defaults:
  - /recipe/classification/colored_mnist_laptop
  - /recipe/classification/smoke
  - _self_

data:
  rows: 200
