# Only a build that passed its tests and was approved may be deployed. A new push needs both again.
fields: [tested, approved]
initial: {tested: false, approved: false}
transitions:
  - {label: push, set: {tested: false, approved: false}}
  - {label: pass_tests, set: {tested: true}}
  - {label: approve, set: {approved: true}}
  - {label: deploy, when: {tested: true, approved: true}}
