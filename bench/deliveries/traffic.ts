import { readRecord } from '../../src/github/commands/record.ts';
import { isSummary, readState } from '../../src/github/comment-state.ts';
import { appComments, mainRuns, openAnswer } from '../../test/support/app-scene.ts';
import type { FakeGitHub } from '../../test/support/fake-github/index.ts';
import type { Pull } from '../../test/support/fake-github/state.ts';
import { type Delivery, deliveryOf, pullDelivery } from '../../test/support/fake-github/webhooks.ts';

const PULLS = 24;
const REPEAT_EVERY = 10;
const CHANGE_EVERY = 19;

/** A delivery, and a trace on GitHub that nothing else leaves. */
export interface Sent {
  delivery: Delivery;
  hasEffect(): boolean;
}

/** Faulty pull requests are opened and mended, among commands that each ask for one reply. */
export function trafficOn(github: FakeGitHub) {
  const scenes = Array.from({ length: PULLS }, (_, index) => openAnswer(github, `wrong ${index}`));
  const unopened = [...scenes];
  const unmended = new Set<(typeof scenes)[number]>();
  const sent: Sent[] = [];

  function changed(action: string, pull: Pull): Sent {
    const { sha } = pull.head;
    const hasEffect = () => mainRuns(github, sha).some(({ status }) => status === 'completed');
    return { delivery: pullDelivery(action, pull), hasEffect };
  }

  /** A push waits for the check run of the commit before it, which the App would otherwise rightly skip. */
  function change() {
    const scene = [...unmended].find(({ pull }) => mainRuns(github, pull.head.sha).length > 0);
    if (scene && unmended.size > Math.min(unopened.length, 3)) {
      unmended.delete(scene);
      scene.push(`right ${scene.pull.number}`);
      return changed('synchronize', scene.pull);
    }
    const fresh = unopened.shift();
    if (fresh) unmended.add(fresh);
    return fresh && changed('opened', fresh.pull);
  }

  function help(pull: Pull): Sent {
    const asked = github.comment(pull, 'writer', '/verify help', 'write');
    const hasEffect = () =>
      appComments(github, pull).some(({ body }) => readRecord(body)?.comment === asked.comment.id);
    return { delivery: deliveryOf(asked), hasEffect };
  }

  return {
    next(turn: number): Sent {
      // Repeats come both at once and long after.
      if (turn % REPEAT_EVERY === REPEAT_EVERY - 1) return sent[turn % 20 < 10 ? sent.length - 1 : sent.length >> 1];
      sent.push((turn % CHANGE_EVERY === 0 && change()) || help(scenes[turn % PULLS].pull));
      return sent[sent.length - 1];
    },
    /** A second summary on a pull request, or a second reply to a command. */
    duplicateComments() {
      const keys = scenes.flatMap(({ pull }) =>
        appComments(github, pull).map(({ body }) => `${pull.number} ${isSummary(body) || readRecord(body)?.comment}`),
      );
      return keys.length - new Set(keys).size;
    },
    /** A finished check whose summary comment is missing, or is about another commit. */
    staleSummaries() {
      const judged = scenes.filter(({ pull }) =>
        /PASS|NEEDS_WORK/.test(mainRuns(github, pull.head.sha).at(-1)?.output.title),
      );
      const isCurrent = (pull: Pull) =>
        appComments(github, pull).some(({ body }) => readState(body)?.head === pull.head.sha);
      return judged.filter(({ pull }) => !isCurrent(pull)).length;
    },
  };
}
