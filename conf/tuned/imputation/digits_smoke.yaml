# @package _global_
defaults:
  - /tuned/imputation/digits_laptop
