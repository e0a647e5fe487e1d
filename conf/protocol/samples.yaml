# @package data
rows: 2000 # of each sample, to fit on
test_rows: 500
