# @package _global_
defaults:
  - /recipe/classification/amazon_reviews_400_laptop
  - /recipe/classification/smoke
