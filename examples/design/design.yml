id: exporter
ask: model
text_file: exporter.py
criteria:
  - id: take-turns
    text: Each worker can export, again and again.
    possible: [a_checks, a_claims, a_releases, b_checks, b_claims, b_releases, a_checks]
  - id: check-is-not-a-claim
    text: Checking and claiming are two steps, so both workers can get past the check.
    possible: [a_checks, b_checks, a_claims, b_claims]
  - id: a-waits
    impossible: [b_checks, b_claims, a_checks]
  - id: b-waits
    impossible: [a_checks, a_claims, b_checks]
  - id: a-claims-only-after-a-check
    impossible: [a_claims]
  - id: b-claims-only-after-a-check
    impossible: [b_claims]
  - id: a-releases-only-after-a-claim
    impossible: [a_checks, a_releases]
  - id: b-releases-only-after-a-claim
    impossible: [b_checks, b_releases]
