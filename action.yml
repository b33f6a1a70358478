name: craftodds
description: Check the balance of crafting scenarios, and write a report to upload
branding:
  icon: bar-chart-2
  color: blue

inputs:
  scenarios:
    description: A scenario file, or a folder of them
    default: scenarios
  baseline:
    description: A file saved by `craftodds check --save-baseline`; drift from it fails
    default: ""
  tolerance:
    description: The drift allowed, in points for a chance and as a share of a mean
    default: 0.1%
  report:
    description: The folder to write the report to
    default: balance-report

outputs:
  report:
    description: The folder that holds the report
    value: ${{ inputs.report }}

runs:
  using: composite
  steps:
    - name: Fetch craftodds
      id: fetch
      shell: bash
      env:
        BIN: ${{ runner.temp }}/craftodds/bin
        REPOSITORY: ${{ github.action_repository }}
        VERSION: ${{ github.action_ref }}
        GH_TOKEN: ${{ github.token }}
      run: bash "$GITHUB_ACTION_PATH/.github/fetch.sh"
    # A branch or a commit has no release, so it is built once and kept.
    - id: cache
      if: steps.fetch.outputs.key
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/craftodds
        key: ${{ steps.fetch.outputs.key }}
    - name: Build craftodds
      if: steps.fetch.outputs.key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --no-self-update
        cargo +1.95 install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/craftodds"
    # It is saved before the checks, so that a failed one doesn't lose it.
    - if: steps.fetch.outputs.key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/craftodds
        key: ${{ steps.fetch.outputs.key }}
    - name: Check the balance
      shell: bash
      # Inputs go through the environment, so that the shell never reads them as code.
      env:
        SCENARIOS: ${{ inputs.scenarios }}
        BASELINE: ${{ inputs.baseline }}
        TOLERANCE: ${{ inputs.tolerance }}
        REPORT: ${{ inputs.report }}
      run: bash "$GITHUB_ACTION_PATH/.github/balance.sh"
