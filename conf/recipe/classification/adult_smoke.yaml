# @package _global_
defaults:
  - /recipe/classification/adult_laptop
  - /recipe/classification/smoke
