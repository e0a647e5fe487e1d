# @package data
validation: 0.1
target_labelled: null # a folder of labelled target images; or so many, or a share, of the target's
missing: null # what the target lacks: top, bottom, left or right
missing_share: 0.5
size: 224
crop: 0.875
augment: false
views: 0
