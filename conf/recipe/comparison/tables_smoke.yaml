# @package _global_
defaults:
  - /recipe/comparison/tables_laptop
