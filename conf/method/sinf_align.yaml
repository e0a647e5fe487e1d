# @package _global_
defaults:
  - inb
  - _self_
about:
  method:
    summary: sliced layers that carry every domain onto one
    problem: alignment
    needs: target
method:
  name: sinf_align
  anchor: last
