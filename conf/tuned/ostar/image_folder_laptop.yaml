# @package _global_
defaults:
  - /tuned/ostar/photos_adaptation_laptop
