# @package _global_
defaults:
  - /recipe/fields/fields_laptop
  - _self_
shared:
  latent: 8
