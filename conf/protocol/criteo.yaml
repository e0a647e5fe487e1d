# @package data
validation: 0.1
target_labelled: null # rows, or a share, of the target to train on with their labels
missing: [I1, I5, I6, I7, I11, I12]
missing_share: 0.5
rows: 1183117 # at most, of each kind of user
