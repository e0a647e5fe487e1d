defaults: [resnet50, _self_]
name: resnet18
backbone: resnet18.a1_in1k
