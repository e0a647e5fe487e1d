# @package _global_
defaults:
  - /recipe/classification/reviews_laptop
  - /recipe/classification/smoke
