# yaml-language-server: $schema=../lab.schema.json
version: 1
title: A histogram of bytes
function: histogram
arguments:
  - {name: data, type: unsigned char, role: input, shape: [n]}
  - {name: bins, type: unsigned, role: output, shape: [256]}
  - {name: n, type: int}
size: [n]
starts:
  skewed: {data: {distribution: skewed, share: 0.9}}
