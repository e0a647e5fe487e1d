# @package post.ensemble
_target_: ood_runner.post.ensemble.PredictionAverage
