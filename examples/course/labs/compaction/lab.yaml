# yaml-language-server: $schema=../../../../labs/lab.schema.json
version: 1
title: Keep the values below a limit
function: keep_below
returns: int
work: rearranging
arguments:
  - {name: in, type: int, role: input, shape: [n], values: {range: [-1000, 999]}}
  - {name: out, type: int, role: output, shape: [n], count: return, compare: any-order}
  - {name: n, type: int}
  - {name: limit, type: int, default: 0, range: [-1000, 1000]}
size: [n]
starts:
  sorted: {in: {range: [-1000, 999], distribution: sorted}}  # whole blocks keep everything, or nothing
traffic: [in]
