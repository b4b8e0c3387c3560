# yaml-language-server: $schema=../../../../labs/lab.schema.json
version: 1
title: Scale a vector, with a kernel alone
function: scale  # what students write
driver: launch_scale  # what gridmark calls, in driver.cuh
arguments:  # the driver's
  - {name: x, type: float, role: inout, shape: [n]}
  - {name: factor, type: float, default: 1.7}
  - {name: n, type: int}
size: [n]
flops_per_point: 1
