_target_: pytorch_lightning.Trainer
accelerator: cuda
devices: 1
