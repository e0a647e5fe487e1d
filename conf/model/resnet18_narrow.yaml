defaults: [resnet18, _self_]
name: resnet18_narrow
hidden: [128]
