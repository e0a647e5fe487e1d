# One process per device on one machine; each draws its own batch of method.batch_size.
_target_: pytorch_lightning.Trainer
accelerator: auto
devices: 2
strategy: ddp_spawn_find_unused_parameters_true
