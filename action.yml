name: Pair Verify
description: Freezes a pull request, runs it in a sandbox, and blocks only on faults that it reproduced
branding:
  icon: check-circle
  color: green

# Only the token has a default: any other would override the repository's policy file.
inputs:
  token:
    description: Reads the pull request and posts the results. It never enters the sandbox
    default: ${{ github.token }}
  task:
    description: "What the job does: verify, commands (for comments and reviews) or publish (for workflow_run). Default: verify"
  trial:
    description: true reports everything and always passes
  cache:
    description: false leaves GitHub's cache alone
  mode:
    description: "When the pair runs: solo, gated, pair or compare. Default: the policy's, or gated"
  primary:
    description: A model for the primary seat, such as anthropic:MODEL. It is sent your code. Put its key in the step's env
  pair:
    description: A model for the pair seat. It is sent your code. Put its key in the step's env
  max-cost:
    description: The spending cap for the models of one run, in US dollars
  checks:
    description: The path of a file of private checks, from outside the repository. Only their names and results are shown
  allow-env:
    description: Names of the job's variables that the policy may pass into the sandbox, split by commas, spaces or lines
  tool-caches:
    description: Folders to show read-only in the sandbox, one a line

outputs:
  verdict:
    description: PASS, PASS_WITH_ISSUES, NEEDS_WORK or BLOCKED
  lift:
    description: true if the pair reproduced a fault in a change that solo had let through, otherwise false
  wall-ratio:
    description: Pair wall time over solo wall time. Empty if the pair did not run
  report:
    description: The path of the JSON report. Empty if the run ended before it had one
  sarif:
    description: The path of the SARIF report. Empty if the run ended before it had one

runs:
  using: node24
  main: dist/action.js
