# @package _global_
defaults:
  - /recipe/classification/half_digits_laptop
  - /recipe/classification/smoke
