# @package _global_
defaults:
  - /tuned/coral/reviews_paper
