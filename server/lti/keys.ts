import { generateKeyPair, randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { createRemoteJWKSet, customFetch } from 'jose';
import { LRUCache } from 'lru-cache';
import { HOUR, SECOND } from '../course/time.ts';
import type { School } from '../store/schools.ts';
import { seal } from '../store/secrets.ts';
import type { Config } from '../system/config.ts';
import { httpFetch } from '../system/http.ts';

/** The key with which Kith signs its answers to one school. */
export async function newSigningKey(config: Config): Promise<School['signingKey']> {
  const { publicKey, privateKey } = await promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  return { id: randomUUID(), publicKey, privateKey: await seal(config, privateKey) };
}

type KeySet = ReturnType<typeof createRemoteJWKSet>;

// Each set fetches again when it meets an unknown key id, which is how Canvas's rotation shows.
const keySets = new LRUCache<string, KeySet>({
  max: 1000,
  memoMethod: (url) =>
    createRemoteJWKSet(new URL(url), {
      cacheMaxAge: HOUR,
      cooldownDuration: 5 * SECOND,
      [customFetch]: httpFetch,
    }),
});

/** Canvas's keys, kept for an hour. ltijs would fetch them at each launch, and past any proxy. */
export function platformKeysAt(url: string): KeySet {
  return keySets.memo(url);
}

export async function countPlatformKeys({ keysUrl }: School): Promise<number> {
  const keySet = keySets.memo(keysUrl);
  await keySet.reload();
  return keySet.jwks()?.keys.length ?? 0;
}
