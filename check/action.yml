name: specforge check
description: Builds and runs your solver beside the base commit's, and fails on a wrong verdict or a slowdown
author: nickharris808

# A default here would beat specforge.yml, so defaults are given in the descriptions.
inputs:
  suite:
    description: "corners-v1 gates a checker, circuits-v1 one that reads AIGER, and programs-v1 SPIN, Rumur or TLC. fresh-v1 ranks solvers, and stories-v1 tests reading. classic is easily passed. Default: corners-v1."
  seed:
    description: "Any text, such as a commit hash or a secret. classic takes only an integer. Default: HEAD's commit hash."
  n:
    description: "Number of tasks, 1 to 100,000. Default: 300."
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
    description: "Limit on missed violations plus false alarms. Unknown, time-outs and crashes don't count. Default: 0."
  max-newly-wrong:
    description: "Limit on wrong verdicts where the base's was not wrong. With no base, all count. Default: 0."
  max-new-crashes:
    description: "Limit on tasks where the solver crashes, floods or prints something unreadable, and the base did not. Default: 0."
  max-changed-verdicts:
    description: "Limit on tasks with no label where the solver's verdict is the opposite of the base's. Default: 0."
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
  solver:
    description: "The solver's command, as one line. It runs in your checkout, once for each task."
  build:
    description: "A shell command that builds the solver. check runs it in the base too."
  adapter:
    description: "How to talk to the solver, and so which of your files are tasks: json, aiger, abc, spin, rumur, tlc or text. Default: json."
  format:
    description: "The older spelling of adapter, for json and aiger. Default: json."
  violated-when:
    description: "For adapter text: a regular expression. The verdict is violated if a line of the output has a match."
  safe-when:
    description: "For adapter text: a regular expression. The verdict is safe if a line of the output has a match."
  exit-codes:
    description: "More exit codes that are normal for the solver, such as 1 or 1,12."
  max-slowdown:
    description: "Fails when the solver is surely this many times slower than the base's; none turns this gate off. Default: 1.5."
  shrink:
    description: "How many failures to shrink for the report; 0 for none. Default: 3."
  locate:
    description: "Seconds to spend on finding the changed lines behind a new failure; 0 for none. Default: 120."
  timeout:
    description: "Seconds for each task. Unset, it is 60 for a command, 600 for each llm request, and no limit for bfs."
  memory:
    description: "Memory for each run of a program, in MiB or as 2G. Linux only."
  jobs:
    description: "Tasks to solve at once. Default: 1."
  env:
    description: "Environment variables to pass on to the solver and its build: a name per line, or per flag."
  allow-network:
    description: "Lets the program use the network. Default: true."
  show-stderr:
    description: "Prints the end of what the program wrote to stderr, after each task. Default: false."

outputs:
  passed:
    description: "true if every gate passed, otherwise false."
    value: ${{ steps.check.outputs.passed }}
  balanced-accuracy:
    description: "The mean of the credited shares of violated and of safe tasks."
    value: ${{ steps.check.outputs.balanced-accuracy }}
  accuracy:
    description: "The credited share of all tasks."
    value: ${{ steps.check.outputs.accuracy }}
  accuracy-ignoring-replay:
    description: "The share of right verdicts, whatever their evidence."
    value: ${{ steps.check.outputs.accuracy-ignoring-replay }}
  valid-counterexamples:
    description: "Traces that replay."
    value: ${{ steps.check.outputs.valid-counterexamples }}
  unreplayed-claims:
    description: "Claims of a violation whose trace is missing or doesn't replay."
    value: ${{ steps.check.outputs.unreplayed-claims }}
  valid-proofs:
    description: "Proofs that check."
    value: ${{ steps.check.outputs.valid-proofs }}
  rejected-proofs:
    description: "Proofs that were shown wrong or unreadable."
    value: ${{ steps.check.outputs.rejected-proofs }}
  unanswered:
    description: "Tasks with no usable verdict."
    value: ${{ steps.check.outputs.unanswered }}
  uncredited:
    description: "Tasks that earned nothing."
    value: ${{ steps.check.outputs.uncredited }}
  baseline-balanced-accuracy:
    description: "The baseline's score; empty with no comparison."
    value: ${{ steps.check.outputs.baseline-balanced-accuracy }}
  delta:
    description: "This score minus the baseline's; empty with no comparison."
    value: ${{ steps.check.outputs.delta }}
  newly-failing:
    description: "Tasks that lost their credit; empty with no comparison."
    value: ${{ steps.check.outputs.newly-failing }}
  wrong-verdicts:
    description: "Missed violations plus false alarms."
    value: ${{ steps.check.outputs.wrong-verdicts }}
  newly-wrong:
    description: "Wrong verdicts where the base's was not wrong; empty with no comparison."
    value: ${{ steps.check.outputs.newly-wrong }}
  slowdown:
    description: "How many times slower than the base the solver is; empty unless check measured it."
    value: ${{ steps.check.outputs.slowdown }}
  task-set-digest:
    description: "SHA-256 that identifies the tasks."
    value: ${{ steps.check.outputs.task-set-digest }}
  sarif-file:
    description: "The SARIF log's path, relative to the workspace."
    value: ${{ steps.check.outputs.sarif-file }}
  report-file:
    description: "The JSON report's path, relative to the workspace."
    value: ${{ steps.check.outputs.report-file }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      continue-on-error: true # it has no build for some systems, where the job's own Python serves
      with:
        python-version: "3.13"
        update-environment: false # the job keeps its own Python and PATH
    - id: check
      shell: bash
      env:
        SPECFORGE_PYTHON: ${{ steps.python.outputs.python-path }}
        SPECFORGE_INPUTS: ${{ toJSON(inputs) }}
      run: |
        is_usable() { "$@" -I -c 'import pip, ssl, sys; sys.exit(sys.version_info < (3, 10))' 2> /dev/null; }
        # Away from the place where it was built, setup-python's interpreter must be told where its library is.
        own_library="${SPECFORGE_PYTHON%/*}/../lib"
        with_library=(env "LD_LIBRARY_PATH=$own_library" "SPECFORGE_LIBRARY_FOLDER=$own_library"
          ${LD_LIBRARY_PATH+"SPECFORGE_JOB_LIBRARY_PATH=$LD_LIBRARY_PATH"})
        if is_usable "$SPECFORGE_PYTHON"; then
          python=("$SPECFORGE_PYTHON")
        elif is_usable "${with_library[@]}" "$SPECFORGE_PYTHON"; then
          python=("${with_library[@]}" "$SPECFORGE_PYTHON")
        elif is_usable python3; then
          python=(python3)
        else
          echo "::error title=specforge::No Python starts here. Install Python 3.10 or later, with pip, before this step."
          echo "passed=false" >> "$GITHUB_OUTPUT"
          exit 3
        fi

        libraries="$(mktemp -d "$RUNNER_TEMP/specforge.XXXXXX")"
        trap 'rm -rf "$libraries"' EXIT
        # The job's index, proxy and certificates apply. Its settings for what to install, and where, don't.
        install() {
          SPECFORGE_INPUTS='' PIP_REQUIRE_VIRTUALENV=0 PIP_REQUIRE_VENV=0 PIP_DRY_RUN=0 PIP_PYTHON='' \
            PIP_CONSTRAINT="$libraries/empty" PIP_REQUIREMENT="$libraries/empty" PIP_NO_BINARY=:none: \
            "${python[@]}" -I -m pip install --quiet --disable-pip-version-check --no-compile --no-deps --no-user \
            --prefix '' --root / --require-hashes --only-binary :all: --target "$libraries" -r "$1"
        }
        : > "$libraries/empty"
        if ! install "$GITHUB_ACTION_PATH/../requirements.lock"; then
          echo "Z3 may have no build for this system. Installing without it; only proofs and certificates need it."
          sed '/^z3-solver/,$d' "$GITHUB_ACTION_PATH/../requirements.lock" > "$libraries/without-z3"
          install "$libraries/without-z3"
        fi

        # A cancelled job signals only this shell. The gate must hear of it, to put the head's build back.
        set -m
        "${python[@]}" -I -B -X utf8 "$GITHUB_ACTION_PATH/entrypoint.py" "$libraries" &
        gate=$!
        set +m
        trap 'kill "$gate"; wait "$gate"' INT TERM
        wait "$gate"
