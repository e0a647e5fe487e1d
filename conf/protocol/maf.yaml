# @package data
rows: null # a sample of at most so many
validation: 0.1
test: 0.1
