# The manifest that registers the App. GitHub reads it once: later, change the App's settings on GitHub.
name: Pair Verify
description: A merge check that freezes a pull request, runs it, and blocks only on faults that it reproduced
# GitHub asks for a homepage. Put your own here.
url: https://github.com
# Only the account that registers the App can install it.
public: false

default_events:
  - check_run
  - check_suite
  - issue_comment
  - merge_group
  - pull_request
  - pull_request_review
  - push

default_permissions:
  checks: write
  contents: read
  issues: read
  merge_queues: read
  metadata: read
  pull_requests: write
