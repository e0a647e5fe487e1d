# @package _global_
defaults:
  - /recipe/classification/tables_laptop
  - /recipe/classification/smoke
