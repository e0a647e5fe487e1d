# @package data
# OSTAR's protocol: one source, thinned in the first half of its classes.
source: null # null takes the data set's usual pair
target: null
subsample: 0.3
validation: 0.1
target_labelled: null # rows, or a share, of the target to train on with their labels
missing: null # what the target lacks: top, bottom, left or right; first, second or [columns]
missing_share: 0.5
rows: null # a fixed sample of each domain; null takes all
size: 224
crop: 0.875
augment: false
views: 0
