import type { Request, Response } from 'express';
import { LRUCache } from 'lru-cache';
import ltijs from 'ltijs';
import type { LtijsDatabase, LtijsPlatform, LtijsProvider } from 'ltijs';
import type { School } from '../store/schools.ts';
import { unseal } from '../store/secrets.ts';
import type { Config } from '../system/config.ts';
import { LaunchError } from './launch-error.ts';

/** A school's document, as a row of one of ltijs's collections. */
async function rowOf(
  config: Config,
  school: School,
  collection: string,
): Promise<Record<string, unknown>> {
  const { id: kid, publicKey, privateKey } = school.signingKey;
  switch (collection) {
    case 'platform':
      return {
        kid,
        platformName: school.name,
        platformUrl: school.issuer,
        clientId: school.clientId,
        authEndpoint: school.authorizeUrl,
        authConfig: { method: 'JWK_SET', key: school.keysUrl },
      };
    case 'platformStatus':
      return { id: kid, active: school.clientId !== null };
    case 'publickey':
      return { kid, key: publicKey };
    case 'privatekey':
      return { kid, key: await unseal(config, privateKey) };
    default:
      throw new Error(`Kith's database has no ${collection} collection for ltijs.`);
  }
}

/**
 * ltijs's database plugin, over the `schools` collection. Kith writes that itself: a school has its
 * key before it has a client id, and `registerPlatform` blocks the process while it makes a key.
 */
function registryOf(config: Config, known: { school: School }): LtijsDatabase {
  return {
    async Get(_encryptionKey, collection, query = {}) {
      const row = await rowOf(config, known.school, collection);
      return Object.entries(query).every(([name, value]) => row[name] === value) && [row];
    },
  };
}

const providers = new LRUCache<
  string,
  { config: Config; known: { school: School }; provider: LtijsProvider }
>({ max: 1000 });

/** Each school has its own, since ltijs tells platforms apart by ids that two schools can share. */
export function providerFor(config: Config, school: School): LtijsProvider {
  const kept = providers.get(school.id);
  if (kept?.config === config) {
    // Every caller has just read the school, so ltijs need not read it again.
    kept.known.school = school;
    return kept.provider;
  }
  const known = { school };
  // The export is one instance, which can be set up only once.
  const provider = new ltijs.Provider.constructor().setup(
    config.secrets[0],
    { plugin: registryOf(config, known) },
    { cors: false },
  );
  providers.set(school.id, { config, known, provider });
  return provider;
}

/** The school's Canvas, if that is what this issuer and client id name. */
export async function platformFor(
  config: Config,
  school: School,
  issuer: string,
  clientId: string,
): Promise<LtijsPlatform> {
  const platform = await providerFor(config, school).getPlatform(issuer, clientId);
  if (!platform) throw new LaunchError(issuer === school.issuer ? 'client' : 'issuer');
  return platform;
}

/** Has ltijs answer with the school's public keys. No other request may reach its app. */
export function sendKeySet(
  config: Config,
  school: School,
  request: Request,
  response: Response,
): void {
  const provider = providerFor(config, school);
  // `_body` keeps its parsers from reading anything.
  Object.assign(request, { url: provider.keysetRoute(), _body: true });
  void provider.app(request, response, () => response.status(500).end());
}
