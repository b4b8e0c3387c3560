# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Prefix sums
function: scan
arguments:
  - {name: in, type: unsigned, role: input, shape: [n]}
  - {name: out, type: unsigned, role: output, shape: [n]}
  - {name: n, type: int}
size: [n]
