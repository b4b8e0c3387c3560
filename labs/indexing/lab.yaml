# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Copy a matrix with a 2D grid
function: copy_matrix
work: copying
arguments:
  - {name: in, type: double, role: input, shape: [rows, cols]}
  - {name: out, type: double, role: output, shape: [rows, cols]}
  - {name: rows, type: int}
  - {name: cols, type: int}
size: [rows, cols]
smallest_extent: 1
points: [rows, cols]
traffic: [in, out]
