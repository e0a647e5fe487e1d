_target_: pytorch_lightning.Trainer
accelerator: mps
devices: 1
