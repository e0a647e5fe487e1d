defaults: [conv1d, _self_]
name: conv1d_wide
channels: [64, 128, 128]
dropout: 0.5
