import { Unverifiable } from '../../../src/errors.ts';
import { writeRecord } from '../../../src/github/commands/record.ts';
import { checked, errored } from '../../../src/verdict/evidence.ts';
import { fault, reportOf } from '../../report/sample.ts';
import { BOT, withGitHub } from '../../support/fake-github/index.ts';
import { editComment } from '../../support/fake-github/state.ts';
import { scene } from '../scene.ts';

const red = reportOf([checked('test', [fault()], '')]);
const blocked = reportOf([errored('sandbox', new Unverifiable('no-sandbox', 'no sandbox.', 'Set up.'))]);
const { id } = red.findings[0];
const DISMISS = `/verify dismiss ${id} it is meant`;
const LONG_AGO = '2020-01-01T00:00:00Z';

test("/verify pair on a fork gets a reaction first, runs on the fork's head, and holds for that commit only", () =>
  withGitHub(async (github) => {
    const { pull, say, read, push } = scene(github);
    github.fork(pull);
    expect(await read()).toMatchObject({ askedByWriter: false, keylessBecause: expect.stringContaining('fork') });
    github.calls.length = 0;
    expect(await say('wren', '/verify pair', 'maintain')).toEqual(github.subjectOf(pull));
    expect(github.calls[1]).toBe('POST /issues/comments/:id/reactions');
    expect(github.state.comments[0].reactions).toEqual(['eyes']);
    expect(await read()).toMatchObject({ options: { mode: 'pair' }, askedByWriter: true });
    push();
    const later = await read();
    expect([later.options.mode, later.askedByWriter]).toEqual([undefined, false]);
  }));

test('no later command lowers the mode that was asked for', () =>
  withGitHub(async (github) => {
    const { say, read, lastComment } = scene(github);
    await say('wren', '/verify compare', 'write');
    expect((await read()).options.mode).toBe('compare');
    await say('wren', '/verify pair');
    expect(await say('wren', '/verify')).toBeDefined();
    expect(await say('wren', '/verify compare')).toBeUndefined();
    expect(lastComment()).toContain('less strictly');
    expect((await read()).options.mode).toBe('pair');
  }));

test("a bot's command, a quotation, a code block and an ordinary comment make no request", () =>
  withGitHub(async (github) => {
    const { pull, say, hear } = scene(github);
    expect(await say('helper[bot]', '/verify pair', 'admin')).toBeUndefined();
    for (const body of ['> /verify pair', '```\n/verify pair\n```', 'Looks good']) await say('wren', body, 'write');
    const { name, payload } = github.comment(pull, 'wren', '/verify pair');
    await hear({ name, payload: { ...payload, action: 'edited' } });
    await hear({ name, payload: { ...payload, issue: { number: pull.number } } });
    expect(github.calls).toEqual([]);
  }));

test('someone who may not write starts nothing, and is told once', () =>
  withGitHub(async (github) => {
    const { say, read, replies } = scene(github);
    expect([await say('tam', '/verify pair', 'triage'), await say('tam', '/verify')]).toEqual([undefined, undefined]);
    expect(replies()).toMatchObject([{ body: expect.stringContaining('need write permission') }]);
    expect((await read()).askedByWriter).toBe(false);
  }));

test('help, a mistype and a closed pull request get an answer and no run', () =>
  withGitHub(async (github) => {
    const { pull, say, lastComment } = scene(github);
    for (const [body, answer] of [
      ['/verify help', '/verify override <reason>'],
      ['/verify comapre', 'Did you mean `/verify compare`'],
      ['/verify', 'is closed'],
    ]) {
      if (body === '/verify') pull.state = 'closed';
      expect(await say('wren', body, 'write')).toBeUndefined();
      expect(lastComment()).toContain(answer);
    }
  }));

test('a repeat, even after a 502 that landed, writes one reply and never moves to a later commit', () =>
  withGitHub(async (github) => {
    const { pull, hear, push, replies } = scene(github);
    const comment = github.comment(pull, 'wren', '/verify pair', 'write');
    github.upsets.push({ route: 'POST /issues/comments/:id/reactions', status: 403 });
    github.upsets.push({ route: 'POST /issues/:number/comments', status: 502, lands: true });
    expect([await hear(comment), await hear(comment)]).toEqual([github.subjectOf(pull), github.subjectOf(pull)]);
    push();
    expect(await hear(comment)).toBeUndefined();
    expect(replies()).toHaveLength(1);
  }));

test('the button asks for the pair on its own commit, and not on a later one', () =>
  withGitHub(async (github) => {
    const { pull, hear, push, read, replies, lastComment } = scene(github);
    const stale = github.pressRunPair(pull, 'wren');
    push();
    expect(await hear(stale)).toBeUndefined();
    expect(lastComment()).toContain('older commit');
    expect(await hear(github.pressRunPair(pull, 'tam', 'read'))).toBeUndefined();
    for (const _ of [1, 2]) expect(await hear(github.pressRunPair(pull, 'wren'))).toEqual(github.subjectOf(pull));
    expect(replies()).toHaveLength(2);
    expect((await read()).options.mode).toBe('pair');
  }));

test('a dismissal holds across pushes, until its comment is edited or its writer loses the right', () =>
  withGitHub(async (github) => {
    const { pull, hear, read, push, summarise } = scene(github);
    const dismissals = async () => (await read()).options.decisions?.dismissals;
    summarise(red);
    const given = github.comment(pull, 'wren', DISMISS, 'write');
    await hear(given);
    push();
    expect(await dismissals()).toEqual([{ id, by: 'wren', reason: 'it is meant' }]);
    github.state.roles.set('wren', 'read');
    expect(await dismissals()).toEqual([]);
    github.state.roles.set('wren', 'write');
    editComment(given.comment, `${DISMISS}!`);
    expect(await dismissals()).toEqual([]);
  }));

test.each([
  ['author', 'write', DISMISS, red, 'their own change'],
  ['wren', 'write', '/verify dismiss 00000000 why', red, `no finding \`00000000\`. Its first ids are \`${id}\``],
  ['wren', 'write', DISMISS, undefined, 'no report yet'],
  ['wren', 'admin', `/verify dismiss ${blocked.findings[0].id} why`, blocked, 'no fault to dismiss'],
  ['wren', 'maintain', '/verify override why', blocked, 'Only an admin'],
  ['wren', 'admin', '/verify override why', red, 'is NEEDS_WORK'],
  ['wren', 'admin', '/verify override why', undefined, 'no verdict yet'],
] as const)('%s as %s is refused "%s" with the reason (%#)', (login, role, body, report, reason) =>
  withGitHub(async (github) => {
    const { say, read, summarise, lastComment } = scene(github);
    if (report) summarise(report);
    expect(await say(login, body, role)).toBeUndefined();
    expect(lastComment()).toContain(reason);
    expect((await read()).options.decisions).toMatchObject({ dismissals: [], override: undefined });
  }),
);

test('an admin may dismiss on their own change', () =>
  withGitHub(async (github) => {
    const { say, read, summarise } = scene(github);
    summarise(red);
    await say('author', DISMISS, 'admin');
    expect((await read()).options.decisions?.dismissals).toHaveLength(1);
  }));

test("the App's override holds for the BLOCKED commit, and not for the next", () =>
  withGitHub(async (github) => {
    const { pull, hear, read, push, summarise } = scene(github);
    summarise(blocked);
    expect(
      await hear(github.comment(pull, 'ada', '/verify override the runner is down', 'admin'), 'own'),
    ).toBeDefined();
    expect((await read('own')).options.decisions?.override).toEqual({ by: 'ada', reason: 'the runner is down' });
    push();
    expect((await read('own')).options.decisions?.override).toBeUndefined();
  }));

test("the Action's override must name the newest commit in full, and is told the line to write", () =>
  withGitHub(async (github) => {
    const { pull, say, read, summarise, lastComment } = scene(github);
    const { sha } = pull.head;
    summarise(blocked);
    for (const named of ['', sha.slice(0, 7), 'a1'.repeat(20)]) {
      expect(await say('ada', `/verify override ${named} why`, 'admin')).toBeUndefined();
      expect(lastComment()).toContain(`/verify override ${sha} <reason>`);
    }
    expect(await say('ada', `/verify override \`${sha.toUpperCase()}\` why`)).toBeDefined();
    expect((await read()).options.decisions?.override).toEqual({ by: 'ada', reason: 'why' });
  }));

test("a record that a workflow writes cannot tie an admin's override to a later push", () =>
  withGitHub(async (github) => {
    const { pull, read, push } = scene(github);
    const given = ['why', `${pull.head.sha} why`].map((words) =>
      github.comment(pull, 'ada', `/verify override ${words}`, 'admin'),
    );
    push();
    for (const { comment } of given)
      github.comment(pull, BOT, writeRecord({ kind: 'override', head: pull.head.sha, comment: comment.id }));
    expect((await read()).options.decisions?.override).toBeUndefined();
  }));

test('an override that is taken late, or was written before the report, is refused', () =>
  withGitHub(async (github) => {
    const { pull, hear, summarise, lastComment } = scene(github);
    summarise(blocked);
    for (const [at, reason] of [
      [LONG_AGO, 'too late'],
      [new Date(Date.now() - 60_000).toISOString(), 'report changed'],
    ]) {
      const given = github.comment(pull, 'ada', '/verify override why', 'admin');
      given.comment.created_at = at;
      expect(await hear(given)).toBeUndefined();
      expect(lastComment()).toContain(reason);
    }
  }));

test('on a fork whose reports are not posted, a dismissal is taken and an override must name the commit', () =>
  withGitHub(async (github) => {
    const { pull, say, read } = scene(github);
    github.fork(pull);
    await say('ada', DISMISS, 'admin');
    expect(await say('ada', '/verify override why')).toBeUndefined();
    await say('ada', `/verify override ${pull.head.sha} why`);
    expect((await read()).options.decisions).toMatchObject({ dismissals: [{ id }], override: { by: 'ada' } });
  }));

test('a record counts only if it is ours, unedited, and backed by the words of someone with the right', () =>
  withGitHub(async (github) => {
    const { pull, read } = scene(github);
    const head = pull.head.sha;
    function recorded(kind: 'dismiss' | 'override', login: string, body: string, poster = BOT) {
      const asked = github.comment(pull, login, body).comment;
      const reply = github.comment(pull, poster, writeRecord({ kind, head, finding: id, comment: asked.id })).comment;
      return { asked, reply };
    }
    github.state.roles.set('ada', 'admin').set('author', 'write').set('helper[bot]', 'admin');
    recorded('dismiss', 'ada', DISMISS, 'stranger');
    recorded('dismiss', 'ada', 'Looks good');
    recorded('dismiss', 'ada', '/verify dismiss 00000000 another one');
    recorded('dismiss', 'author', DISMISS);
    recorded('dismiss', 'helper[bot]', DISMISS);
    recorded('dismiss', 'ada', DISMISS).reply.lastEditedAt = LONG_AGO;
    recorded('dismiss', 'ada', DISMISS).asked.issue = 0;
    recorded('override', 'ada', DISMISS);
    editComment(recorded('override', 'ada', 'Thanks').asked, `/verify override ${head} not her words`);
    expect((await read()).options.decisions).toMatchObject({ dismissals: [], override: undefined });
    recorded('dismiss', 'ada', DISMISS);
    expect((await read()).options.decisions?.dismissals).toHaveLength(1);
  }));
