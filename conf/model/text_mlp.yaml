defaults: [mlp, _self_]
name: text_mlp
hidden: [64]
dropout: 0.5
