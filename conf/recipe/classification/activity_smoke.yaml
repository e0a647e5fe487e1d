# @package _global_
defaults:
  - /recipe/classification/activity_laptop
  - /recipe/classification/smoke
