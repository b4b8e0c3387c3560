# yaml-language-server: $schema=../lab.schema.json
version: 1
title: A sparse matrix times a vector
function: spmv
arguments:
  - {name: row_start, type: int, role: input, shape: [rows + 1], values: generated}
  - {name: col, type: int, role: input, shape: [nnz], values: generated}
  - {name: val, type: float, role: input, shape: [nnz]}
  - {name: x, type: float, role: input, shape: [cols]}
  - {name: y, type: float, role: output, shape: [rows]}
  - {name: rows, type: int}
  - {name: cols, type: int}
  - {name: nnz, type: int, range: [1, rows * cols]}
size: [rows, cols, nnz]
starts: [power-law, scattered]  # without one, the rows are of even length; matrices.h describes all three
points: [nnz]
flops_per_point: 2
