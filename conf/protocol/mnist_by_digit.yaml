# @package data
size: 28
rows: 4500 # of each digit, to train on
test_rows: 2000
