# With torchvision's original weights, on which the published tables rest.
defaults: [resnet18_narrow, _self_]
name: resnet18_narrow_original
backbone: resnet18.tv_in1k
row_norm: null
bfloat16: false
