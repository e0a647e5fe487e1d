# @package _global_
defaults:
  - aub
  - _self_
about:
  method:
    summary: a flow from one domain onto another, under a learned density
    problem: alignment
    needs: target
    two_domains: true
method:
  name: lrmf
  anchor: last
