# @package data
validation: 0.1 # drawn from outside the training sample
target_labelled: null # rows, or a share, of the target to train on with their labels
size: 32
augment: false
rows: null # per domain; null takes the paper's numbers
