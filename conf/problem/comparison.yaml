# @package _global_
about:
  runner: ood_runner.runs.comparison.ComparisonRun
method:
  _target_: ood_runner.methods.comparison.solver.Solver
  aggregation: simplex # or span, cross_validation, average, bma, super_learner
  n_folds: 5
