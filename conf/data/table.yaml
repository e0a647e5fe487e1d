# @package _global_
defaults:
  - /setting: adaptation
  - /protocol: tables
  - _self_

about:
  data:
    summary: "your own CSV files: data.source, data.target, data.label"
    problems: [classification]
    settings: [adaptation, generalization]
    paths: [source, target]

data:
  name: table
  _target_: ood_runner.data.user_table.UserTable
  source: null # a CSV file with labels
  target: null # a CSV file with or without them
  label: null # the column to predict
  drop: [] # columns to leave out
