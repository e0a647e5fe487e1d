# @package _global_
defaults:
  - /recipe/classification/rotated_digits_laptop
  - /recipe/classification/smoke
