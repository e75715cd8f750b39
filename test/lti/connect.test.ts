import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { canvasFor, hasGrant, revokeGrant } from '../../server/actions/connection/canvas-access.ts';
import { rotateKey } from '../../server/actions/schools/rotate-key.ts';
import { seesWholeCourse } from '../../server/canvas/course-details.ts';
import { Courses } from '../../server/store/courses.ts';
import { findGrant, lockGrant } from '../../server/store/grants.ts';
import { randomToken } from '../../server/store/secrets.ts';
import type { Config } from '../../server/system/config.ts';
import { grantOnly } from '../support/grant.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import { pageOf, relayedTo } from '../support/tab.ts';

let stack: Stack;
beforeAll(async () => {
  stack = await startStack({ sample: { students: 8, weeks: 2, coursework: false } });
  await stack.launch(stack.cast.teacher);
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const liveTokens = () => stack.sim.tokens.filter(({ revoked }) => !revoked);
const connection = async () => (await stack.stored()).connection;

async function askToConnect(userId) {
  return (await stack.launch(userId)).post('/connect');
}

async function canRead(config: Config = stack.config) {
  const canvas = await canvasFor(config, stack.school.id, stack.cast.teacher);
  return seesWholeCourse(canvas, stack.course.id);
}

describe('connecting', () => {
  test('leads from the first launch through consent and a failed sync to the week', async () => {
    const { cast, sim } = stack;
    expect((await stack.launch(cast.teacher)).landing.text).toContain('Connect Canvas');

    const allowed = sim.apiKey.scopes;
    const relay = await askToConnect(cast.teacher);
    expect(relayedTo(relay)!.searchParams.get('scope')).toBe(allowed!.join(' '));
    sim.behaviour.latencyMs = 100;
    const tab = await stack.consent(relay, cast.teacher);
    expect(tab.landing.document.querySelector('progress')).not.toBeNull();
    sim.behaviour.latencyMs = 0;

    const { key } = await stack.settled();
    expect((await tab.get('/connect/progress')).document.title).toMatch(/^This week/);

    await Courses.updateOne(
      { key },
      { generation: null, 'sync.state': 'failed', 'sync.error': 'Canvas is down.' },
    );
    expect((await tab.get('/this-week')).text).toMatch(/Canvas is down\..*Try again now/);
  });

  test('asks for consent once, and stores no token in the clear', async () => {
    await stack.connect({ wait: false });
    expect(relayedTo(await askToConnect(stack.cast.teacher))).toBeNull();
    const [{ accessToken, refreshToken }] = liveTokens();
    const stored = JSON.stringify([
      await mongoose.connection.collection('grants').find().toArray(),
      await mongoose.connection.collection('schools').find().toArray(),
    ]);
    expect(stored).toContain(stack.cast.teacher);
    for (const secret of [accessToken, refreshToken, stack.sim.apiKey.secret, 'PRIVATE KEY']) {
      expect(stored).not.toContain(secret);
    }
  });

  test('keeps nothing when someone else consents', async () => {
    const { landing, token } = await stack.consent(
      await askToConnect(stack.cast.teacher),
      stack.cast.ta,
    );
    expect(landing.text).toMatch(/Someone else is now logged in/);
    expect([token, await connection(), liveTokens()]).toEqual([null, null, []]);
  });

  test('gives no session to whoever only knows the state, and the state works once', async () => {
    const state = relayedTo(await askToConnect(stack.cast.teacher))!.searchParams.get('state');
    const cancel = async () =>
      pageOf(await fetch(`${stack.config.url}/oauth/callback?error=access_denied&state=${state}`));
    const page = await cancel();
    expect(page.text).toMatch(/chose not to authorize/);
    expect(page.html).not.toContain('kith-session');
    expect((await cancel()).text).toMatch(/has been used/);
  });

  test("says so when the school's key lacks a scope", async () => {
    const { apiKey } = stack.sim;
    const dropped = apiKey.scopes!.pop()!;
    const { landing } = await stack.consent(
      await askToConnect(stack.cast.teacher),
      stack.cast.teacher,
    );

    expect(landing.text).toContain(`needs these scopes: ${dropped} Once they are added`);
  });

  test('is not for section-limited staff, who can still allow their own messages', async () => {
    const { config, school, cast } = stack;
    const { landing } = await stack.consent(await askToConnect(cast.limitedTa), cast.limitedTa);
    expect(landing.text).toMatch(/does not see every section/);
    await revokeGrant(config, school.id, cast.limitedTa);

    const tab = await grantOnly(config, stack, cast.limitedTa);
    expect(tab.token).not.toBeNull();
    expect([await hasGrant(school.id, cast.limitedTa), await connection()]).toEqual([true, null]);
  });

  test('shows Reconnect for a dead token, and a colleague can take over', async () => {
    await stack.connect();
    for (const token of stack.sim.tokens) token.revoked = true;
    await stack.sync().catch(() => {});
    expect(await connection()).toMatchObject({ dead: true });
    expect((await stack.launch(stack.cast.ta)).landing.text).toContain('Reconnect');

    await stack.connect({ userId: stack.cast.ta });
    expect(await connection()).toMatchObject({ dead: false, userId: stack.cast.ta });
  });
});

describe('a token', () => {
  beforeEach(() => grantOnly(stack.config, stack, stack.cast.teacher));

  test('is refreshed once, however many clients find it expired', async () => {
    const [token] = liveTokens();
    const seen = new Set([token!.accessToken]);
    let current = 'refused by Canvas';
    Object.defineProperty(token, 'accessToken', {
      get: () => current,
      set: (fresh) => seen.add((current = fresh)),
    });
    expect(await Promise.all(Array.from({ length: 12 }, () => canRead()))).toEqual(
      Array(12).fill(true),
    );
    expect(seen.size).toBe(2);
  });

  test('is refreshed even if a process died holding its lock', async () => {
    await lockGrant(
      (await findGrant({ schoolId: stack.school.id, userId: stack.cast.teacher }))!,
      300,
    );
    liveTokens()[0]!.accessToken = 'refused by Canvas';
    expect(await canRead()).toBe(true);
  });

  test('is revoked in Canvas even after it has expired', async () => {
    liveTokens()[0]!.accessToken = 'refused by Canvas';
    await revokeGrant(stack.config, stack.school.id, stack.cast.teacher);
    expect([liveTokens(), await hasGrant(stack.school.id, stack.cast.teacher)]).toEqual([
      [],
      false,
    ]);
  });

  test('outlives a rotation of the encryption key', async () => {
    const [old, fresh] = [stack.config.secrets[0], randomToken()];
    const using = (...secrets): Config => ({ ...stack.config, secrets }) as Config;
    await expect(canRead(using(fresh))).rejects.toThrow(/KITH_OLD_SECRET/);
    expect(await canRead(using(fresh, old))).toBe(true);

    expect(await rotateKey(using(fresh, old))).toEqual({ schools: 1, grants: 1 });
    expect(await canRead(using(fresh))).toBe(true);
    await expect(canRead(using(old))).rejects.toThrow(/KITH_OLD_SECRET/);
  });
});
