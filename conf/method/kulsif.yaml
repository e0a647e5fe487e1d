# @package _global_
defaults:
  - /problem: comparison
  - _self_
about:
  method:
    summary: density ratio by kernel least squares
    problem: comparison
    needs: target
method:
  name: kulsif
  estimator: kulsif
  regularisations: [1.0e-6, 1.0e-5, 1.0e-4, 1.0e-3, 1.0e-2, 0.1, 1, 10, 100, 1000, 10000]
  widths: ${case:${budget},{paper:[1],smoke:[1]},[2,1,0.5,0.25]} # in median distances
  n_centres: ${case:${budget},{paper:500,smoke:30},null} # null goes by the data
  n_splits: ${case:${budget},{paper:1},null} # folds held out in turn; null is all
  learn_columns: ${case:${budget},{laptop:true},false}
  stop_early: ${case:${budget},{paper:false},true}
ranges:
  mild:
    widths: {one_of: [[2], [1], [0.5], [0.25]]}
  extreme:
    widths: {one_of: [[8], [4], [2], [1], [0.5], [0.25], [0.125]]}
    n_centres: {one_of: [50, 100, 200, 400]}
