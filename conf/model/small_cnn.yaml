name: small_cnn
_target_: ood_runner.models.architectures.ConvNet
channels: [16, 48]
kernel: 3
latent: 64
head_hidden: []
batch_norm: true
init_std: null
