# @package _global_
method:
  optimizer: adam # SOAP would couple the environments
  lr: ${case:${budget},{paper:1.0e-3},1.0e-2}
