import type { Judge } from '../../report/schema.ts';
import type { Engine, Models, Usage } from './engine.ts';

const DEFAULT_MAX_COST_USD = 5;
/** Only for the cap, where a price is not known. The report still says "unknown". */
const ASSUMED_USD_PER_TOKEN = { input: 3e-6, output: 15e-6 };

/** An engine in one seat, with what it has used in this run. */
export interface Seat {
  engine: Engine;
  record: Judge;
  charge(usage: Usage): void;
  isSpent(): boolean;
  /** Counts a conversation and its time. */
  during<Result>(conversation: () => Promise<Result>): Promise<Result>;
}

/** The models of one run. They share one spending cap. */
export interface Panel {
  primary?: Seat;
  pair?: Seat;
  /** Why a model takes no part. */
  absent: string[];
}

export function openPanel({ primary, pair, maxCostUsd = DEFAULT_MAX_COST_USD, absent = [] }: Models): Panel {
  let spentUsd = 0;

  function openSeat(seat: Judge['seat'], engine: Engine): Seat {
    const record: Judge = {
      seat,
      engine: engine.name,
      calls: 0,
      inputTokens: 0,
      cachedTokens: 0,
      outputTokens: 0,
      costUsd: 0,
      wallMs: 0,
      dropped: 0,
    };
    let [open, since] = [0, 0];
    return {
      engine,
      record,
      isSpent: () => spentUsd >= maxCostUsd,
      charge({ inputTokens, cachedTokens, outputTokens, costUsd }) {
        record.inputTokens += inputTokens;
        record.cachedTokens += cachedTokens;
        record.outputTokens += outputTokens;
        record.costUsd = costUsd === null || record.costUsd === null ? null : record.costUsd + costUsd;
        spentUsd +=
          costUsd ??
          (inputTokens - cachedTokens) * ASSUMED_USD_PER_TOKEN.input + outputTokens * ASSUMED_USD_PER_TOKEN.output;
      },
      async during(conversation) {
        record.calls++;
        if (open++ === 0) since = performance.now();
        try {
          return await conversation();
        } finally {
          if (--open === 0) record.wallMs += Math.round(performance.now() - since);
        }
      },
    };
  }

  return { primary: primary && openSeat('primary', primary), pair: pair && openSeat('pair', pair), absent };
}

export function hasOneModel({ primary, pair }: Panel): boolean {
  return primary !== undefined && primary.engine.model === pair?.engine.model;
}
