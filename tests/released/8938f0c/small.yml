fields: [a]
initial: {a: 0}
transitions:
- label: r1
  set:
    a: {incr: 1}
invariants:
  holds:
    forbid: {a: 1}
