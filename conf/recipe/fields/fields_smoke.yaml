# @package _global_
defaults:
  - /recipe/fields/fields_laptop
  - /recipe/fields/smoke
