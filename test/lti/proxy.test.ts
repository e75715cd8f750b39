import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import type { AddressInfo, Server, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { startSimulator } from '../../server/demo/simulator/simulator.ts';
import { randomToken } from '../../server/store/secrets.ts';
import { readConfig } from '../../server/system/config.ts';

const run = promisify(execFile);
const world = generateWorld({ students: 4, weeks: 1, coursework: false });
const PASSWORD = `Basic ${btoa('kith:s3cret')}`;

let folder, sim, front, proxy, canvasUrl, proxyHost;
/** The ports from which Canvas was reached, and those from which the proxy reached out. */
const [callers, tunnels] = [new Set<number>(), new Set<number>()];

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function pipeTo(near: Socket, port: string) {
  const far = connect(Number(port), '127.0.0.1');
  for (const socket of [near, far]) socket.on('error', () => {});
  near.pipe(far).pipe(near);
  return far;
}

// The simulator behind HTTPS, and a proxy that leads only there.
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'kith-proxy-'));
  const certify =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=canvas -addext subjectAltName=IP:127.0.0.1';
  await run('openssl', certify.split(' '), { cwd: folder });
  const [key, cert] = await Promise.all(
    ['key.pem', 'cert.pem'].map((name) => readFile(join(folder, name))),
  );
  sim = await startSimulator({ world, viewBuildMs: null });
  const simulatorPort = new URL(sim.url).port;
  front = createTlsServer({ key, cert }, (socket) => {
    callers.add(socket.remotePort!);
    pipeTo(socket, simulatorPort);
  });
  sim.url = canvasUrl = `https://${await listen(front)}`;
  proxy = createServer().on('connect', ({ url, headers }, socket: Socket) => {
    if (`https://${url}` !== canvasUrl || headers['proxy-authorization'] !== PASSWORD)
      return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const far = pipeTo(socket, new URL(canvasUrl).port);
    far.on('connect', () => tunnels.add(far.localPort!));
  });
  proxyHost = await listen(proxy);
});

afterAll(async () => {
  front.close();
  proxy.close();
  await sim.stop();
  await rm(folder, { recursive: true });
});

/** Makes each kind of outgoing call in a process of its own, which trusts the certificate. */
async function callCanvas(env) {
  callers.clear();
  tunnels.clear();
  sim.apiKey.redirectUris = ['https://kith.example.edu/oauth/callback'];
  const given = {
    canvasUrl,
    courseId: world.course.id,
    apiKey: sim.apiKey,
    refreshToken: sim.issueToken(world.cast.teacher).refreshToken,
    registration: sim.beginRegistration('https://kith.example.edu/'),
  };
  const { stdout } = await run(
    process.execPath,
    ['--import', 'tsx', 'test/support/call-canvas.ts', JSON.stringify(given)],
    { env: { PATH: process.env.PATH, NODE_EXTRA_CA_CERTS: join(folder, 'cert.pem'), ...env } },
  );
  return JSON.parse(stdout);
}

const WORKING = { keys: 1, registration: world.name, apiKey: { fault: null }, rest: true };

test('every call to Canvas goes by HTTPS_PROXY', async () => {
  expect(await callCanvas({ HTTPS_PROXY: `http://kith:s3cret@${proxyHost}` })).toEqual(WORKING);
  expect(callers.size).toBeGreaterThan(0);
  expect(callers).toEqual(tunnels);
});

test('NO_PROXY exempts a host', async () => {
  const env = {
    HTTPS_PROXY: `http://kith:s3cret@${proxyHost}`,
    NO_PROXY: '.example.edu,127.0.0.1',
  };
  expect(await callCanvas(env)).toEqual(WORKING);
  expect(tunnels.size).toBe(0);
});

test("a proxy's refusal is named, and nothing goes round it", async () => {
  const { keys, apiKey } = await callCanvas({ HTTPS_PROXY: `http://${proxyHost}` });
  expect([keys, apiKey]).toEqual(['PROXY_407', 'Kith could not reach Canvas. (PROXY_407)']);
  expect(callers.size).toBe(0);
});

test('a proxy with no scheme is refused at the start', () => {
  const env = {
    KITH_URL: 'https://kith.example.edu',
    KITH_SECRET: randomToken(),
    MONGODB_URI: 'mongodb://db/kith',
  };
  expect(() => readConfig({ ...env, HTTPS_PROXY: 'proxy:3128' })).toThrow(/HTTPS_PROXY must be/);
});
