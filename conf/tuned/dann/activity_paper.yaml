# @package _global_
defaults:
  - /tuned/dann/reviews_paper
