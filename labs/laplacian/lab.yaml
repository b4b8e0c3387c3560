# yaml-language-server: $schema=../lab.schema.json
version: 1
title: The 3D Laplacian with shared tiles
function: laplacian
work: arithmetic
arguments:
  - {name: in, type: float, role: input, shape: [nz, ny, nx]}
  - {name: out, type: float, role: inout, shape: [nz, ny, nx]}  # its border must be kept
  - {name: nx, type: int}
  - {name: ny, type: int}
  - {name: nz, type: int}
  - {name: c0, type: float, default: -2.3}  # unrelated, so that neither can be derived from the other
  - {name: c1, type: float, default: 0.7}
size: [nx, ny, nz]
smallest_extent: 3
points: [nx, ny, nz]
flops_per_point: 8
traffic: [in, out]
