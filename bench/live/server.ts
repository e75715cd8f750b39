import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import type { Simulator } from '../../server/demo/simulator/simulator.ts';
import type { Config } from '../../server/system/config.ts';
import { environmentOf, isReady, KITH, until } from '../support/processes.ts';

/** A `job ended` line of the log. */
export interface EndedJob {
  work: string;
  /** Absent from the baseline, whose every job scores the class. */
  scored?: boolean;
}

export interface KithServer {
  pid: number;
  jobs: EndedJob[];
  /** Throws if the server has ended, or has logged a failure. */
  checkHealth(): void;
  /** The longest that the event loop was held since the last call, in ms. */
  takeLongestStall(): Promise<number>;
  stop(): Promise<void>;
}

const WARNING = 40;

function environmentFor(config: Config): NodeJS.ProcessEnv {
  const own = { LOG_LEVEL: 'info', KITH_METRICS_TOKEN: config.secrets[0] };
  return { ...process.env, ...environmentOf(config), ...own };
}

/** Runs the `kith serve` that is built under `root`, with nothing added to it. */
export async function startServer(
  root: string,
  config: Config,
  ...options: string[]
): Promise<KithServer> {
  const child = spawn(process.execPath, [join(root, KITH), 'serve', ...options], {
    env: environmentFor(config),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const jobs: EndedJob[] = [];
  let hasFailed = false;
  createInterface(child.stdout).on('line', (line) => {
    const entry = JSON.parse(line) as EndedJob & { level: number; msg: string };
    if (entry.msg === 'job ended') jobs.push(entry);
    if (entry.level >= WARNING) console.error(line);
    hasFailed ||= entry.level > WARNING || entry.msg === 'job failed';
  });
  const checkHealth = (): void => {
    if (child.exitCode !== null || child.signalCode) throw new Error('Kith has ended.');
    if (hasFailed) throw new Error('Kith logged a failure.');
  };
  const stop = async (): Promise<void> => {
    child.kill();
    await exited;
  };
  // A benchmark that fails leaves no server behind.
  process.once('exit', () => child.kill());
  await until(() => {
    checkHealth();
    return isReady(config);
  }, 60);
  // Starting up holds up no request.
  await longestStall(config);
  return { pid: child.pid!, jobs, checkHealth, stop, takeLongestStall: () => longestStall(config) };
}

/** prom-client's own metric, which starts afresh each time that it is read. */
async function longestStall({ url, secrets }: Config): Promise<number> {
  const headers = { Authorization: `Bearer ${secrets[0]}` };
  const metrics = await (await fetch(`${url}/metrics`, { headers })).text();
  return 1000 * Number(/^nodejs_eventloop_lag_max_seconds (\S+)/m.exec(metrics)?.[1]);
}

/** Does what an admin would: `kith platform add`, and then the two keys that it describes. */
export async function registerSchool(root: string, config: Config, sim: Simulator): Promise<void> {
  const keys = ['--client-id', sim.ltiKey.clientId, '--api-key-id', sim.apiKey.clientId];
  const adding = promisify(execFile)(
    process.execPath,
    [join(root, KITH), 'platform', 'add', sim.url, '--self-hosted', ...keys],
    { env: environmentFor(config) },
  );
  adding.child.stdin!.end(`${sim.apiKey.secret}\n`);
  const { stdout } = await adding;
  const [toolUrl, , apiRedirectUri] = stdout.match(/http:\/\/localhost\S+/g)!;
  sim.installTool(await (await fetch(toolUrl)).json());
  sim.apiKey.redirectUris = [apiRedirectUri!];
  sim.apiKey.scopes = stdout.match(/url:\S+/g);
}
