import { execFileSync } from 'node:child_process';

export default function tearDown() {
  execFileSync('sh', ['-c', 'chmod -R u+rwX "$0"; rm -rf "$0"', process.env.PAIR_VERIFY_TEST_ROOT]);
}
