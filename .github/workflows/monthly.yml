# Runs CI with no cache, to meet new releases of the dependencies before a class does.
# This is a file of its own because GitHub disables a scheduled workflow, with all its triggers,
# after 60 days without activity.
name: Monthly CI

on:
  schedule:
    - cron: "17 5 1 * *"

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yml
