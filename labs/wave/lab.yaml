# yaml-language-server: $schema=../lab.schema.json
version: 1
title: A wave on a string, with shared tiles
function: wave
work: arithmetic
arguments:
  - {name: y, type: double, role: inout, shape: [n]}
  - {name: v, type: double, role: inout, shape: [n]}
  - {name: scratch, type: double, role: scratch, shape: [2, n]}
  - {name: n, type: int}
  - {name: steps, type: int}
  - {name: dt, type: double, default: 0.07}  # stable while dt * dt * dx2inv is at most 1
  - {name: dx2inv, type: double, default: 130}
size: [n]
smallest_extent: 3
points: [n, steps]
flops_per_point: 7
traffic: [y, v, y, v]
