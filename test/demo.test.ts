import { execa } from 'execa';
import { tempDir } from './support/repository.ts';

test('the demo shows lift and replays its witness', async () => {
  const { stdout } = await execa('node', ['scripts/demo.js'], { env: { ...process.env, TMPDIR: tempDir() } });
  expect(stdout).toMatch(/NEEDS.WORK.*unitPrice.*witness holds.*witness fails/is);
});
