import { once } from 'node:events';
import { createServer } from 'node:http';
import type { IncomingMessage, RequestListener, Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test } from '@jest/globals';
import { z } from 'zod';
import { createCanvasClient } from '../../server/canvas/client.ts';
import { sendMessage } from '../../server/canvas/conversations.ts';
import { seesWholeCourse } from '../../server/canvas/course-details.ts';
import { readEntries } from '../../server/canvas/entries.ts';
import type { Entries } from '../../server/canvas/entries.ts';
import { CanvasError } from '../../server/canvas/errors.ts';
import { id } from '../../server/canvas/fields.ts';
import {
  authorizeUrl,
  exchangeCode,
  refreshAccessToken,
  revokeToken,
} from '../../server/canvas/oauth.ts';
import { HOUR } from '../../server/course/time.ts';
import type { Fault } from '../../server/demo/simulator/school.ts';
import { enrol, idsWithRole } from '../../server/demo/world/roster.ts';
import { ALL_SCOPES, useSimulator } from './school.ts';

const open = useSimulator();
const servers: Server[] = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

/** For replies that no sound Canvas gives. */
async function serve(listener: RequestListener) {
  const requests: IncomingMessage[] = [];
  const server = createServer(listener).on('request', (request) => requests.push(request));
  servers.push(server.listen(0, '127.0.0.1'));
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const tokens = { current: () => 'secret-token', renew: async () => 'other-token' };
  return { origin, requests, client: createCanvasClient({ origin, tokens, retryDelay: 1 }) };
}

const SECTIONS = { route: 'sections' as const, ids: ['1'] };
const row = z.object({ id });

describe('requests', () => {
  test('a next link to another origin does not take the token there', async () => {
    const other = await serve((_req, res) => res.end('[]'));
    const { client } = await serve((req, res) => {
      if (req.url!.includes('page=2')) return res.end('[{"id":"2"}]');
      res.setHeader('Link', `<${other.origin}/elsewhere?page=2>; rel="next"`).end('[{"id":1}]');
    });
    expect(await client.list(SECTIONS, row)).toEqual([{ id: '1' }, { id: '2' }]);
    expect(other.requests).toEqual([]);
  });

  test('a redirect is not followed', async () => {
    const other = await serve((_req, res) => res.end('[]'));
    const { client } = await serve((_req, res) =>
      res.writeHead(302, { Location: other.origin }).end(),
    );
    await expect(client.list(SECTIONS, row)).rejects.toMatchObject({ kind: 'moved' });
    expect(other.requests).toEqual([]);
  });

  test.each([
    ['an id that has lost digits', '[{"id":21070000000000565}]', {}, 'unexpected', 1],
    ['a wrong shape', '{"name":"Ada Okafor"}', {}, 'unexpected', 1],
    ['a maintenance page', '<html>Ada Okafor</html>', {}, 'unavailable', 8],
    ['pages that never end', '[]', { Link: '</?page=2>; rel="next"' }, 'unexpected', 2],
    ['a broken Link header', '[]', { Link: 'nonsense' }, 'unexpected', 1],
  ])('%s is an error that holds no token or name', async (_name, body, headers, kind, tries) => {
    const { client, requests } = await serve((_req, res) => res.writeHead(200, headers).end(body));
    const error = await client.list(SECTIONS, row).catch((thrown) => thrown);
    expect([error.kind, requests.length]).toEqual([kind, tries]);
    expect(JSON.stringify([error, error.stack, error.cause])).not.toMatch(/secret-token|Ada/);
  });

  test('a reply that unpacks to over 100 MB is refused', async () => {
    const part = gzipSync(Buffer.alloc(1e6, ' '));
    const body = Buffer.concat(Array(200).fill(part));
    const { client } = await serve((_req, res) =>
      res.setHeader('Content-Encoding', 'gzip').end(body),
    );
    await expect(client.list(SECTIONS, row)).rejects.toMatchObject({ kind: 'too-large' });
  });

  test('a chain of 20,000 replies is one thread', async () => {
    const entry = (n: number) =>
      `{"id":"${n + 1}","parent_id":"${n}","user_id":"7","created_at":"2026-01-05T10:00:00Z","message":"","replies":[`;
    const view = Array.from({ length: 20_000 }, (_, n) => entry(n)).join('') + ']}'.repeat(20_000);
    const { client } = await serve((_req, res) => res.end(`{"view":[${view}]}`));
    const entries = await readEntries(
      { client, courseId: '1' } as never,
      { row: { id: '5' }, groupId: null } as never,
      false,
      { posts: [] },
    );
    expect((entries as Entries).posts.at(-1)).toMatchObject({
      id: '20000',
      parentId: '19999',
      threadId: '1',
    });
  });

  test('an abort ends running and waiting requests', async () => {
    const stop = new AbortController();
    const { client, requests } = await serve(() => stop.abort());
    const stoppable = client.until(stop.signal);
    const results = await Promise.allSettled([1, 2, 3].map(() => stoppable.list(SECTIONS, row)));
    expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected']);
    expect(requests).toHaveLength(1);
  });

  test.each([
    [0.05, 10],
    [13, 1],
  ])(
    'at a cost of %d each, requests run in parallel and none is throttled',
    async (requestCost, atLeast) => {
      const { simulator, course, clientFor } = open({ weeks: 1 });
      Object.assign(simulator.behaviour, { latencyMs: 60, requestCost });
      const client = clientFor();
      await Promise.all(
        Array.from({ length: 38 }, () => client.list({ ...SECTIONS, ids: [course.id] }, row)),
      );
      expect(simulator.counters.throttled).toBe(0);
      expect(simulator.counters.mostAtOnce).toBeGreaterThanOrEqual(atLeast);
    },
  );
});

describe('tokens', () => {
  async function connect() {
    const school = open({ everyFeature: true, weeks: 1 });
    const { simulator, cast } = school;
    const redirectUri = 'http://localhost/callback';
    simulator.apiKey.redirectUris = [redirectUri];
    const key = {
      origin: simulator.url,
      clientId: simulator.apiKey.clientId,
      clientSecret: simulator.apiKey.secret,
    };
    const consent = await fetch(
      authorizeUrl(key, { redirectUri, state: 's', scopes: ALL_SCOPES }),
      {
        method: 'POST',
        headers: { Cookie: simulator.cookieFor(cast.teacher) },
        redirect: 'manual',
      },
    );
    const code = new URL(consent.headers.get('location')!).searchParams.get('code')!;
    const grant = await exchangeCode(key, { code, redirectUri });
    const renew = async () => (await refreshAccessToken(key, grant.refreshToken)).accessToken;
    const client = school.clientFor(cast.teacher, {
      tokens: { current: () => grant.accessToken, renew },
    });
    return { ...school, key, grant, client };
  }

  test('requests that find the token expired share one renewal', async () => {
    const { simulator, world, course, cast, grant, client } = await connect();
    expect(grant).toMatchObject({ userIds: [cast.teacher], masquerading: false });
    await seesWholeCourse(client, course.id);
    world.clock.advance(HOUR);
    const answers = await Promise.all(
      Array.from({ length: 25 }, () => seesWholeCourse(client, course.id)),
    );
    expect([answers.every(Boolean), simulator.counters.refreshes]).toEqual([true, 1]);
  });

  test('a renewal that fails in passing is tried again, and is not taken for a dead token', async () => {
    const { simulator, course, cast, clientFor } = open({ weeks: 1 });
    const failures = [new CanvasError('unavailable'), new CanvasError('unavailable')];
    const renew = async () => {
      if (failures.length > 0) throw failures.pop();
      return simulator.issueToken(cast.teacher).accessToken;
    };
    const client = clientFor(cast.teacher, { tokens: { current: () => 'expired', renew } });
    const answers = await Promise.all([1, 2, 3].map(() => seesWholeCourse(client, course.id)));
    expect(answers).toEqual([true, true, true]);
  });

  test('a token that is rejected after its renewal is not renewed again', async () => {
    const { course, cast, clientFor } = open({ weeks: 1 });
    let renewals = 0;
    const client = clientFor(cast.teacher, {
      tokens: { current: () => 'bad', renew: async () => `bad-${++renewals}` },
    });
    await expect(seesWholeCourse(client, course.id)).rejects.toMatchObject({ kind: 'reconnect' });
    expect(renewals).toBe(1);
  });

  test('a revoked grant asks to reconnect, and a wrong secret blames the key', async () => {
    const { course, key, grant, client } = await connect();
    await expect(
      refreshAccessToken({ ...key, clientSecret: 'wrong' }, grant.refreshToken),
    ).rejects.toMatchObject({ kind: 'key' });
    expect(await revokeToken(key.origin, grant.accessToken)).toBe(true);
    expect(await revokeToken(key.origin, grant.accessToken)).toBe(false);
    await expect(seesWholeCourse(client, course.id)).rejects.toMatchObject({ kind: 'reconnect' });
  });

  test('only an unlimited teacher or TA sees the whole course', async () => {
    const { course, cast, clientFor } = open({ weeks: 1 });
    enrol(course, cast.limitedTa, 'observer');
    const users = [
      cast.teacher,
      cast.ta,
      cast.limitedTa,
      cast.designer,
      idsWithRole(course, 'student')[0],
    ];
    const answers = await Promise.all(
      users.map((user) => seesWholeCourse(clientFor(user), course.id)),
    );
    expect(answers).toEqual([true, true, false, false, false]);
  });
});

describe('messages', () => {
  test.each<[Fault | null, string, number]>([
    [null, 'sent', 1],
    ['429', 'sent', 1],
    ['403', 'sent', 1],
    ['lost-reply', 'unknown', 1],
    ['5xx', 'unknown', 0],
    ['hang', 'unknown', 0],
  ])(
    'after a first reply of %s it is %s, and delivered %i times',
    async (fault, status, delivered) => {
      const { simulator, world, course, cast, clientFor } = open({ weeks: 1 });
      const faults = [fault];
      simulator.behaviour.fault = () => faults.pop() ?? null;
      const message = {
        courseId: course.id,
        recipientId: idsWithRole(course, 'student')[0]!,
        subject: 'é'.repeat(300),
        body: 'Hello',
      };
      const client = clientFor(cast.teacher, fault === 'hang' ? { timeout: 100 } : {});
      expect(await sendMessage(client, message)).toEqual({ status });
      expect(world.conversations).toHaveLength(delivered);
    },
  );

  test('one to someone who has left fails, and says why', async () => {
    const { course, clientFor } = open({ weeks: 1 });
    const delivery = await sendMessage(clientFor(), {
      courseId: course.id,
      recipientId: '999999',
      subject: 'Hi',
      body: 'Hello',
    });
    expect(delivery).toMatchObject({
      status: 'failed',
      why: expect.stringContaining('left the course'),
    });
  });
});
