# @package data
# The recipe chooses the reader and its keys, since tables pose either problem.
