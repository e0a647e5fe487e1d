# @package _global_
defaults:
  - /setting: adaptation
  - /protocol: tables
  - _self_

about:
  data:
    summary: "your own CSV files: data.source, data.target, data.label"
    problems: [classification, comparison]
    settings: [adaptation, generalization]
    paths: [source, target]

data:
  name: table
  source: null # a CSV file
  target: null # a CSV file, with or without labels
  label: null # the column to predict; a ratio estimator needs none
  drop: [] # columns to leave out
