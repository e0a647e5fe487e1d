# @package _global_
# The published figures also keep the step of least test error: selection=oracle.
method:
  steps: 192000 # 12,000 epochs
  step_cost: 1.0
  batch_size: ${case:${method.name},{dino:32,dino_no_sep:32},8}
  late_share: 1.0
  cosine: false
  points: ${case:${method.name},{dino_no_sep:1024,siren:1024,mfn:1024}}
  validations: 400
  scored: null
shared:
  accumulate: 16 # an epoch
  activation: swish
  latent: 100
  ode_width: 512
