name: specforge gate
description: Scores a solver on generated verification tasks by checking its evidence, and fails on false claims or regressions
author: nickharris808
branding:
  icon: check-circle
  color: green

# A default here would beat specforge.yml, so defaults are given in the descriptions.
inputs:
  submission:
    description: "The answers to score: a file, or several files or globs, one per line. Default: submission.json."
  suite:
    description: "corners-v1 gates a checker, circuits-v1 one that reads AIGER, and programs-v1 SPIN, Rumur or TLC. fresh-v1 ranks solvers, and stories-v1 tests reading. classic is easily passed. Default: classic, or corners-v1 with `defaults: check`."
  seed:
    description: "Any text, such as a commit hash or a secret. classic takes only an integer. Default: 0, or HEAD's commit hash with `defaults: check`."
  n:
    description: "Number of tasks, 1 to 100,000. Default: 20, or 300 with `defaults: check`."
  difficulty:
    description: "easy, medium or hard; fresh-v1 adds extreme. Default: medium."
  view:
    description: "For stories-v1: table, prose, code or terse. Unset, it is table, or prose for ask: model."
  ask:
    description: "For stories-v1: verdict, model, repair, refine (a policy against its intent) or complete. Default: verdict."
  skip-features:
    description: "For circuits-v1 and programs-v1: what the checker doesn't support, separated by commas. info lists the names."
  tasks:
    description: "Task files, or your own models or designs, in place of generated tasks: a file or glob per line or flag."
  extra-tasks:
    description: "Task files, or folders of them, to add to the set: one per line, or per flag."
  min-balanced-accuracy:
    description: "The lowest score that passes, such as 0.9 or 90%. Default: 0."
  max-unreplayed-claims:
    description: "Limit on unreplayed claims plus rejected proofs and machines; none turns this gate off. Default: 0."
  max-wrong-verdicts:
    description: "Limit on missed violations plus false alarms. Unknown, time-outs and crashes don't count. Default: none."
  max-newly-wrong:
    description: "Limit on wrong verdicts where the base's was not wrong. With no base, all count. Default: none."
  max-new-crashes:
    description: "Limit on tasks where the solver crashes, floods or prints something unreadable, and the base did not. Default: none."
  max-changed-verdicts:
    description: "Limit on tasks with no label where the solver's verdict is the opposite of the base's. Default: none."
  missing-answers:
    description: "What a task with no entry counts as: uncredited or safe. Default: uncredited."
  require-proofs:
    description: "A safe verdict earns credit only with a proof that checks. Default: false."
  require-traces:
    description: "A violated verdict earns credit only with a trace. A trace that is given must replay in any case. Default: true."
  baseline:
    description: "What to compare with: auto (the base commit), none, a file, or git:REF where there is git. Default: auto."
  require-baseline:
    description: "Having nothing to compare with fails the gate. Default: false."
  max-regression:
    description: "The drop in balanced accuracy that is tolerated, such as 0.05 or 5%. Default: 0."
  max-newly-failing:
    description: "Limit on tasks that go from credited to uncredited. Default: none."
  significance:
    description: "For noisy solvers: a drop fails only if the paired test gives p below this. Default: none."
  sarif-file:
    description: "Where to write the SARIF log; none turns it off. Default: specforge.sarif."
  report-file:
    description: "Where to write the JSON report; none turns it off. Default: specforge-report.json."
  junit-file:
    description: "Where to write JUnit XML. Default: none."
  summary-file:
    description: "Where to write a copy of the Markdown summary. Default: none."
  badge-file:
    description: "Where to write an SVG badge with the score. Default: none."
  comment:
    description: "When to comment on the pull request: never, on-failure or always. Default: never."
  name:
    description: "Tells matrix jobs' comments and reports apart. Unset, it is the submission's path, suite and difficulty."
  hide-seed:
    description: "Keeps the seed out of every output; the task-set digest stands for it. Not with classic. Default: false."
  shard:
    description: "I/K takes every Kth task, starting with the Ith. In the root action, it goes with mode: tasks."
  config:
    description: "The settings file, which is optional unless named; none reads no file. Default: specforge.yml."
  github-token:
    description: "Reads the base commit and writes the comment. Unset, it is the job's token."
    default: ${{ github.token }}
  working-directory:
    description: "The folder that paths and specforge.yml are read from. Unset, it is the workspace."
  mode:
    description: "score, or tasks to write blind tasks for your solver. Default: score."
  tasks-file:
    description: "Where mode: tasks writes the blind tasks. Default: specforge-tasks.jsonl."
  adapter:
    description: "How to talk to the solver, and so which of your files are tasks: json, aiger, abc, spin, rumur, tlc or text. Default: json."

outputs:
  passed:
    description: "true if every gate passed, otherwise false."
  balanced-accuracy:
    description: "The mean of the credited shares of violated and of safe tasks."
  accuracy:
    description: "The credited share of all tasks."
  accuracy-ignoring-replay:
    description: "The share of right verdicts, whatever their evidence."
  valid-counterexamples:
    description: "Traces that replay."
  unreplayed-claims:
    description: "Claims of a violation whose trace is missing or doesn't replay."
  valid-proofs:
    description: "Proofs that check."
  rejected-proofs:
    description: "Proofs that were shown wrong or unreadable."
  unanswered:
    description: "Tasks with no usable verdict."
  uncredited:
    description: "Tasks that earned nothing."
  baseline-balanced-accuracy:
    description: "The baseline's score; empty with no comparison."
  delta:
    description: "This score minus the baseline's; empty with no comparison."
  newly-failing:
    description: "Tasks that lost their credit; empty with no comparison."
  wrong-verdicts:
    description: "Missed violations plus false alarms."
  newly-wrong:
    description: "Wrong verdicts where the base's was not wrong; empty with no comparison."
  slowdown:
    description: "How many times slower than the base the solver is; empty unless check measured it."
  task-set-digest:
    description: "SHA-256 that identifies the tasks."
  sarif-file:
    description: "The SARIF log's path, relative to the workspace."
  report-file:
    description: "The JSON report's path, relative to the workspace."
  tasks-file:
    description: "With mode: tasks, the blind tasks' path, relative to the workspace."

runs:
  using: docker
  image: Dockerfile
