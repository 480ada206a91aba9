# A lock whose lease can expire while it is held. Each invariant is one task.
name: lease
fields: [a, b, lock]
initial: {a: idle, b: idle, lock: 0}
transitions:
  - {label: a_enters, when: {a: idle, lock: 0}, set: {a: working, lock: 1}}
  - {label: a_leaves, when: {a: working}, set: {a: idle, lock: 0}}
  - {label: b_enters, when: {b: idle, lock: 0}, set: {b: working, lock: 2}}
  - {label: b_leaves, when: {b: working}, set: {b: idle, lock: 0}}
  - {label: lease_expires, when: {lock: 1}, set: {lock: 0}}
invariants:
  one_at_a_time: {forbid: {a: working, b: working}}
  no_idle_owner: {forbid: {a: idle, lock: 1}}
