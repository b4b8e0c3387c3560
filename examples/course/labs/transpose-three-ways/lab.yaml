# yaml-language-server: $schema=../../../../labs/lab.schema.json
version: 1
title: The transpose, three ways
functions: [naive, tiled, padded]  # they share all the keys below
work: rearranging
arguments:
  - {name: in, type: float, role: input, shape: [rows, cols]}
  - {name: out, type: float, role: output, shape: [cols, rows]}
  - {name: rows, type: int}
  - {name: cols, type: int}
size: [rows, cols]
