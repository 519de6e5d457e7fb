name: Wireproof
description: Judge an implementation of pi protocol 8 or the DeepSeek Harness stream mux

inputs:
  command:
    description: The adapter's command, with words quoted as in a shell
  cases:
    description: Globs of the cases to run (default all)
  known-failures:
    description: A file of cases that are expected to fail
  shard:
    description: I/N, to run one part of the cases
  options:
    description: More options of `wireproof run` or `wireproof fuzz`, such as --connect URL or --time 60
  fuzz:
    description: A fuzz target to run in place of the suite
  merge:
    description: A folder of JSON reports to merge, in place of running anything
  reports:
    description: The folder to write the reports in
    default: wireproof-reports

outputs:
  status:
    description: 0 nothing wrong, 1 a rule is broken, 2 it could not be judged
    value: ${{ steps.wireproof.outputs.status }}

runs:
  using: composite
  steps:
    - id: wireproof
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/ci/action.sh"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_CASES: ${{ inputs.cases }}
        INPUT_KNOWN_FAILURES: ${{ inputs.known-failures }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_FUZZ: ${{ inputs.fuzz }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_REPORTS: ${{ inputs.reports }}
