seed: 0
init_seed: 0
trial: 0
selection: validation
plots: false
checkpoint_seconds: 30
runs: null
search: null
post: {}
about:
  runner: ood_runner.runs.alignment.AlignmentRun
  method:
    summary: a flow per domain, and one learned density
    problem: alignment
    needs: target
  data:
    summary: 'domains in the plane: data.shape=moons, circles, blobs or gaussians'
    problems:
    - alignment
measures:
- sliced_wasserstein
- mmd
frechet_backbone: null
method:
  anchor: null
  name: aub
  _target_: ood_runner.methods.alignment.aub.AUB
  steps: 8
  batch_size: 16
  lr: 0.003
  weight_decay: 0.0
  validations: 20
  map_rate: 1.0
  transport_weight: 0.01
model:
  name: flow
  _target_: ood_runner.models.alignment.networks.Flow
  layers: 2
  density_layers: 1
  hidden:
  - 8
  stretch: 2.0
data:
  rows: 200
  validation: 0.1
  test: 0.2
  name: toy_2d
  _target_: ood_runner.data.toy_clouds.Toy
  shape: moons
  domains: 2
budget: smoke
trainer:
  _target_: pytorch_lightning.Trainer
  accelerator: cpu
  devices: 1
logger:
  _target_: ood_runner.runs.tracking.CSVTracker
