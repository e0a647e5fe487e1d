defaults: [resnet50, _self_]
name: dinov2
backbone: facebook/dinov2-small
