# @package _global_
# The published figures also keep the step of least test error: selection=oracle.
model:
  learned_swish: true
  input_spread: null
  own_steps: ${case:${trainer.accelerator},{cpu:false},true} # torchdiffeq waits for a GPU
method:
  steps: 120000
  batch_size: null
  optimizer: adam
  lr: 1.0e-3
  cosine: false
  restart: 0.99
  validations: 4000
shared:
  basis_spread: null # 1 / √context_size
  adaptation: gradient
  adapt_steps: 120000
  adapt_lr: 1.0e-3
  adapt_restart: 0.95
