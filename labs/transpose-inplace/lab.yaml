# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Transpose in place, edges included
function: transpose_inplace
work: rearranging
arguments:
  - {name: a, type: int, role: inout, shape: [n, n]}
  - {name: n, type: int}
size: [n]
smallest_extent: 1
points: [n, n]
traffic: [a, a]
