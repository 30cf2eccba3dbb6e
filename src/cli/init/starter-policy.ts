/** All comments, so the defaults apply until someone takes a `#` away. */
export const STARTER_POLICY = `## Pair Verify's policy. The copy on the base branch applies, and every key is optional.
## Remove the "# " before a setting to use it.

## Report everything, and always pass.
# trial: true

## Commands are detected. Name one to replace it, or give false to turn it off.
# commands:
#   test: { run: npm test, timeout: 900 }
#   lint: false

## The commands run with no network, services or variables unless these give them some.
# sandbox:
#   network: true
#   setup: redis-server --daemonize yes --dir /tmp
#   env: [API_URL]

## When the second judge runs: solo (never), gated (on risky changes) or pair (always).
# pair:
#   mode: gated

## Paths that no pull request may change.
# protect: [LICENSE]

## Another writer must approve a declared break or a retired test.
# requireApproval: true
`;
