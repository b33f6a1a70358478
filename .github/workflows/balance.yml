# An example of the action. In another repository, `uses: ./` becomes this one's OWNER/NAME@VERSION.
name: Balance
on:
  pull_request:
  # What a run on the main branch caches, every pull request can use.
  push:
    branches: [main]
permissions:
  contents: read

jobs:
  balance:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          scenarios: scenarios
          # baseline: balance.json
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: balance-report
          path: balance-report
