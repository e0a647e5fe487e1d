# @package _global_
shared:
  baseline_steps: 15000
  steps: 6000
  periodic: true
  latent: 100
