version: 1
title: Keep the positive values, in any order
functions:
  - pass_checking_on_the_host
  - pass_copying_all_for_one_value
  - pass_returning_the_count
  - pass_printing_the_input
  - pass_with_the_last_value_on_the_host
  - wrong_count
  - wrong_values
  - forbidden_on_the_host
  - forbidden_counting_on_the_host
arguments:
  - {name: in, type: int, role: input, shape: [n], values: {range: [-1000, 1000]}}
  - {name: out, type: int, role: output, shape: [n], count: return, compare: any-order}
  - {name: n, type: size_t}
returns: int
size: [n]
