# @package _global_
defaults:
  - /tuned/codats/reviews_paper
