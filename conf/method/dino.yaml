# @package _global_
defaults:
  - /problem: fields
  - /model: dino
  - _self_
  - /training: ${case:${budget},{paper:auto_decoding},projection}
about:
  method:
    summary: a latent ODE under a Fourier decoder, continuous in space and time
    problem: fields
method:
  name: dino
  decoder_lr: 1.0e-2 # method.lr is that of the dynamics
  restart: 0.0 # scheduled sampling: the first chance of restarting from a frame's own latent
  restart_steps: 100 # between its decays
