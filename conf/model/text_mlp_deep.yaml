# Gruber et al.'s network for the reviews.
defaults: [mlp, _self_]
name: text_mlp_deep
hidden: [128, 128]
batch_norm: true
dropout: 0.5
latent: 128
