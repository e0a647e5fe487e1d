# @package data
validation: 0.2
target_labelled: null # rows, or a share, of the target to train on with their labels
