# @package data
validation: 0.15
target_labelled: null
missing: null
missing_share: 0.5
drop: []
