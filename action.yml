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
    - name: Build craftodds
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --no-self-update
        cargo +1.95 install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/craftodds"
        echo "$RUNNER_TEMP/craftodds/bin" >> "$GITHUB_PATH"
    - name: Check the balance
      shell: bash
      # Inputs go through the environment, so that the shell never reads them as code.
      env:
        SCENARIOS: ${{ inputs.scenarios }}
        BASELINE: ${{ inputs.baseline }}
        TOLERANCE: ${{ inputs.tolerance }}
        REPORT: ${{ inputs.report }}
      run: bash "$GITHUB_ACTION_PATH/.github/balance.sh"
