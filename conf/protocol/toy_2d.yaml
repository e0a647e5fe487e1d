# @package data
rows: 3000 # of each domain
validation: 0.1
test: 0.2
