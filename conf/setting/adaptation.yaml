# @package data
setting: adaptation
