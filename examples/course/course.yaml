# yaml-language-server: $schema=../../labs/course.schema.json
# See docs/grading.md for every key. After a change, run `gridmark labs --course examples/course`.
version: 1
late: {zone: America/New_York, percent_per_day: 10, most_percent: 50}
slip_days: 3
attempt: latest
labs:
  - {lab: indexing, due: 2031-02-04 23:59}
  - {lab: heat-global, due: 2031-02-11 23:59}
  - {lab: transpose, due: 2031-02-18 23:59}
  - {lab: matmul, due: 2031-03-04 23:59, attempt: best, leaderboard: true}
  - {lab: wave, due: 2031-03-18 23:59, most_slip_days: 1}
  # These four are the course's own, and their files lie beside this one.
  - {lab: vector-scale, due: 2031-03-25 23:59}
  - {lab: transpose-three-ways, due: 2031-04-01 23:59}
  - {lab: saxpy-streams, due: 2031-04-08 23:59}
  - {lab: compaction, due: 2031-04-15 23:59}
