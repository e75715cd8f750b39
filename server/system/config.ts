import { z } from 'zod';
import { LOG_LEVELS } from './log.ts';
import { UserError } from './user-error.ts';

export interface Config {
  /** The origin at which browsers and Canvas reach Kith, with no trailing slash. */
  url: string;
  host: string;
  port: number;
  mongodbUri: string;
  /** The first encrypts; the others only decrypt, while a rotation is under way. */
  secrets: [string, ...string[]];
  retentionDays: number;
  /** The most heap that one job's process may use. */
  jobMemoryMb: number;
  /** Without it, metrics are not served. */
  metricsToken: string | null;
  /** How many reverse proxies stand in front of Kith. */
  proxies: number;
}

const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];

/** Plain HTTP is tolerated only where it cannot leave the machine. */
export function isSafeUrl(url: string): boolean {
  const parsed = URL.parse(url);
  if (parsed?.protocol === 'http:') return LOOPBACK_HOSTS.includes(parsed.hostname);
  return parsed?.protocol === 'https:';
}

const MAKE_SECRET = 'Make one with: openssl rand -base64 32';

const secret = z
  .string(`is not set. ${MAKE_SECRET}`)
  .refine(
    (text) => text.length >= 32 && new Set(text).size >= 12,
    `is too weak: it needs 32 or more random characters. ${MAKE_SECRET}`,
  );

function wholeNumber(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}.`;
  return z.coerce.number(error).int(error).min(min, error).max(max, error);
}

const proxy = z
  .url({ protocol: /^https?$/, error: 'must be an address such as http://proxy.example.edu:3128' })
  .optional();

const environment = z.object({
  KITH_URL: z
    .string('is not set. Give the public address, such as https://kith.example.edu')
    .refine(isSafeUrl, { error: 'must be an https:// address.', abort: true })
    .refine((url) => new URL(url).pathname === '/', 'must have no path: Kith needs its own host.'),
  KITH_SECRET: secret,
  KITH_OLD_SECRET: z.string().optional(),
  MONGODB_URI: z
    .string('is not set. Give a connection string, such as mongodb://localhost/kith')
    .regex(/^mongodb(\+srv)?:\/\//, 'must start with mongodb:// or mongodb+srv://'),
  PORT: wholeNumber(0, 65535).default(3000),
  LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}.`).optional(),
  KITH_HOST: z.string().optional(),
  KITH_PROXIES: wholeNumber(0, 10).default(1),
  KITH_RETENTION_DAYS: wholeNumber(30, 3650).default(180),
  KITH_JOB_MEMORY_MB: wholeNumber(128, 65536).default(1536),
  KITH_METRICS_TOKEN: secret.optional(),
  HTTPS_PROXY: proxy,
  https_proxy: proxy,
});

/** Checks every setting, and names all the faults at once. */
export function readConfig(env: Record<string, string | undefined>): Config {
  const filled = Object.entries(env).filter(([, value]) => value);
  const { data, error } = environment.safeParse(Object.fromEntries(filled));
  if (error) {
    const faults = error.issues.map(({ path, message }) => `${path.join()} ${message}`);
    throw new UserError([...new Set(faults)].join('\n'));
  }
  const { origin, protocol } = new URL(data.KITH_URL);
  const isLocal = protocol === 'http:';
  if (isLocal && env.NODE_ENV === 'production') {
    throw new UserError('KITH_URL must be an https:// address in production.');
  }
  return {
    url: origin,
    host: data.KITH_HOST ?? (isLocal ? '127.0.0.1' : '0.0.0.0'),
    port: data.PORT,
    mongodbUri: data.MONGODB_URI,
    secrets: data.KITH_OLD_SECRET ? [data.KITH_SECRET, data.KITH_OLD_SECRET] : [data.KITH_SECRET],
    retentionDays: data.KITH_RETENTION_DAYS,
    jobMemoryMb: data.KITH_JOB_MEMORY_MB,
    metricsToken: data.KITH_METRICS_TOKEN ?? null,
    proxies: data.KITH_PROXIES,
  };
}
