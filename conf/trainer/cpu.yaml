_target_: pytorch_lightning.Trainer
accelerator: cpu
devices: 1
