# @package _global_
defaults:
  - /recipe/classification/digits_laptop
  - /recipe/classification/smoke
  - _self_

data:
  rows: 200
