import type { Usage } from '../../../../src/judges/model/engine.ts';
import { openMeter } from '../../../../src/judges/model/engines/cli-meter.ts';

const REPLY = { input: 1000, cacheRead: 0, cacheWrite: 0, output: 1 };

function meterWithCharges() {
  const charges: Usage[] = [];
  return { charges, meter: openMeter('anthropic', (usage) => void charges.push(usage)) };
}

test("charges a reply at once, and ends at the CLI's own totals", () => {
  const { charges, meter } = meterWithCharges();
  meter.reply('claude-sonnet-4-5', REPLY);
  expect(charges[0]?.costUsd).toBeCloseTo(0.003015, 6);
  meter.total({ ...REPLY, output: 501 }, 0.5);
  meter.close();
  expect(charges.slice(1)).toEqual([
    { inputTokens: 0, cachedTokens: 0, outputTokens: 500, costUsd: expect.closeTo(0.5 - 0.003015, 6) },
  ]);
});

test('an unlisted model costs what the CLI says, and is charged once', () => {
  const { charges, meter } = meterWithCharges();
  meter.reply('unlisted', REPLY);
  meter.total(REPLY, 0.5);
  meter.close();
  expect(charges).toEqual([{ inputTokens: 1000, cachedTokens: 0, outputTokens: 1, costUsd: 0.5 }]);
});

test('an unlisted model that is cut short has an unknown cost', () => {
  const { charges, meter } = meterWithCharges();
  meter.reply('unlisted', REPLY);
  meter.close();
  expect(charges).toEqual([{ inputTokens: 1000, cachedTokens: 0, outputTokens: 1, costUsd: null }]);
});
