export const WORKFLOW_PATH = '.github/workflows/pair-verify.yml';
export const REQUIRED_CHECK = 'Pair Verify';
export const PLACEHOLDER = 'OWNER/pair-verify@v0';

/** The pull request that a run is about, if its workflow has the `run-name` below. Nothing else in a run tells it. */
export function pullOfRun(title: string): number | undefined {
  const number = /^Pull request (\d+) - /.exec(title)?.[1];
  return number ? Number(number) : undefined;
}

/**
 * The workflow that users paste. GitHub counts a skipped job as passed, so only a job that judges may bear the required
 * name. A push shares that job, because cached results hold only for the same steps and inputs.
 */
export function workflowText(action: string = PLACEHOLDER, defaultBranch = 'main'): string {
  // A branch filter is a pattern, in which these two characters of a branch's name have a meaning.
  const branch = JSON.stringify(defaultBranch.replace(/[+!]/g, '\\$&'));
  return `name: Pair Verify
# A command finds its pull request's run by this name.
run-name: \${{ github.event_name == 'pull_request' && format('Pull request {0} - {1}', github.event.number, github.event.pull_request.title) || '' }}
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, ready_for_review]
  merge_group:
  push:
    branches: [${branch}] # the default branch, to warm the caches
  pull_request_review:
    types: [submitted, dismissed]
  issue_comment:
    types: [created]
permissions: {}
concurrency:
  group: pair-verify-\${{ github.event_name == 'pull_request' && github.event.number || github.run_id }}
  cancel-in-progress: true
jobs:
  verify:
    # A skipped job counts as passed, so only a run that judges gets the required name.
    name: \${{ (github.event_name == 'pull_request' || github.event_name == 'merge_group') && '${REQUIRED_CHECK}' || 'Warm the caches' }}
    if: \${{ !github.event.comment && !github.event.review && github.event.pull_request.state != 'closed' }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read # fetch the commits
      issues: read # linked issues
      checks: write # the solo and pair check runs
      pull-requests: write # comments
    steps:
      - uses: ${action}
  commands:
    name: Commands and reviews
    if: >-
      (github.event.review && github.event.review.state != 'commented') || (github.event.issue.pull_request &&
      (contains(github.event.comment.body, '/verify') || startsWith(github.event.comment.body, '/')))
    runs-on: ubuntu-latest
    timeout-minutes: 65
    permissions:
      contents: read # the policy
      actions: write # run the pull request's own run again
      pull-requests: write # reactions and replies
    steps:
      - uses: ${action}
        with:
          task: commands
`;
}
