# @package data
defaults:
  - wave@_here_
