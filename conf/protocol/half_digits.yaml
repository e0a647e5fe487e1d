# @package data
validation: 0.1
target_labelled: null # rows, or a share, of the target to train on with their labels
missing: top # or bottom, left, right, or null
missing_share: 0.5
size: 32
augment: false
