# The pipeline as it is configured. It is stricter than the intent, since approval must follow the tests.
fields: [stage]
initial: {stage: new}
transitions:
  - {label: push, set: {stage: new}}
  - {label: pass_tests, when: {stage: new}, set: {stage: tested}}
  - {label: approve, when: {stage: tested}, set: {stage: approved}}
  - {label: deploy, when: {stage: approved}, set: {stage: live}}
