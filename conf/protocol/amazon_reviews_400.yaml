# @package data
validation: 0.1
target_labelled: null # rows, or a share, of the target to train on with their labels
missing: first # or second, [columns], or null
missing_share: 0.5
