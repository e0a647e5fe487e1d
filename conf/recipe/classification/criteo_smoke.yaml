# @package _global_
defaults:
  - /recipe/classification/criteo_laptop
  - /recipe/classification/smoke
