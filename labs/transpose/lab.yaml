# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Transpose with a padded tile
function: transpose
work: rearranging
arguments:
  - {name: in, type: float, role: input, shape: [rows, cols]}
  - {name: out, type: float, role: output, shape: [cols, rows]}
  - {name: rows, type: int}
  - {name: cols, type: int}
size: [rows, cols]
smallest_extent: 1
points: [rows, cols]
traffic: [in, out]
