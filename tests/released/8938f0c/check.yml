# Read by the Action and by `specforge-action check`. Every setting: https://github.com/nickharris808/specforge-action/blob/v1/docs/settings.md
extra-tasks: kept
max-wrong-verdicts: 0
max-newly-wrong: 0
seed: 1
n: 16
difficulty: easy
solver: "python3 -IS changed.py"
max-slowdown: none
