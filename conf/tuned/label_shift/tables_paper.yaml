# @package _global_
defaults:
  - /tuned/label_shift/tables_laptop
