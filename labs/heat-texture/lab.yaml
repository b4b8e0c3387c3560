# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Heat on a plate, read through a texture
function: heat
work: arithmetic
arguments:
  - {name: u, type: float, role: inout, shape: [ny, nx]}
  - {name: scratch, type: float, role: scratch, shape: [ny, nx]}
  - {name: nx, type: int}
  - {name: ny, type: int}
  - {name: steps, type: int}
  - {name: r, type: float, default: 0.19}  # stable up to 0.25
size: [nx, ny]
smallest_extent: 3
points: [nx, ny, steps]
flops_per_point: 7
traffic: [u, u]
