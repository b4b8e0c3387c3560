version: 1
title: Distances in a graph
functions:
  - pass_planning_from_the_rows
  - wrong_starting_from_unwritten_memory
  - {function: pass_with_benign_races, benign_races: true}
  - {function: wrong_beside_benign_races, benign_races: true}
  - {function: race_of_two_values, benign_races: true}
  - race_where_none_is_allowed
  - pass_reading_a_flag
  - pass_printing_the_graph
  - pass_searching_the_depths
  - wrong_leaving_the_unreached
  - forbidden_on_the_host
  - forbidden_behind_a_kernel_and_a_flag
arguments:
  - {name: row_start, type: int, role: input, shape: [n + 1], values: generated}
  - {name: col, type: int, role: input, shape: [edges], values: {range: [0, n - 1]}}
  - {name: depth, type: int, role: output, shape: [n]}
  - {name: n, type: int}
  - {name: edges, type: int, value: 2 * n}
  - {name: source, type: int, default: 0, range: [0, n - 1]}
size: [n]
