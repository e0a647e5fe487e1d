# The thesis's networks, on features from torchvision's original weights.
defaults: [resnet50, _self_]
name: resnet50_ostar
backbone: resnet50.tv_in1k
row_norm: null
hidden: ${case:${data.name},{visda:[100,100]},[256,256]}
head_hidden: ${case:${data.name},{visda:[100]},[]}
head_dropout: ${case:${data.name},{visda:0.5},0.0}
bfloat16: false
