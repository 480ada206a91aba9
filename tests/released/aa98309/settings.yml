# Read by the Action and by `specforge-action score`. Every setting: https://github.com/nickharris808/specforge-action/blob/v1/docs/settings.md
submission: fresh.json
suite: fresh-v1
seed: x
n: 6
difficulty: easy
min-balanced-accuracy: 0.9
