# @package data
setting: generalization
