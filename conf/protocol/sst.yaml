# @package data
defaults:
  - fields@_here_
  - _self_
history: 4
horizon: 6
period: 365.25
