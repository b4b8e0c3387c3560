version: 1
lab: indexing
cases: [{group: all, sizes: [3x5, 5x3]}]
criteria:
  - {id: results, kind: correctness, points: 10}
late: {due: "2031-03-04 23:59 -05:00", percent_per_day: 20}
