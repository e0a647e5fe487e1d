# @package data
defaults: [photos_adaptation, _self_]
subsample: 1.0
validation: 0.2
