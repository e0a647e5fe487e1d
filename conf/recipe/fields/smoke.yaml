# @package _global_
method:
  steps: 12
  step_cost: 1.0
  batch_size: 4
  validations: 4
shared:
  decoder_steps: 6
  latent: null
  width: 16
  ode_width: 16
  encoding_steps: 4
