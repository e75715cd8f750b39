import { generateKeyPair } from 'node:crypto';
import { promisify } from 'node:util';
import { SignJWT } from 'jose';
import type { JWTPayload } from 'jose';

/** Every signer uses this id, so that only the signature tells two schools' keys apart. */
const KEY_ID = '2025-01-01T00:00:00Z';

export interface Signer {
  jwks: { keys: object[] };
  sign(claims: JWTPayload): Promise<string>;
}

export async function createSigner(): Promise<Signer> {
  const pair = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  const header = { alg: 'RS256', kid: KEY_ID };
  return {
    jwks: { keys: [{ ...pair.publicKey.export({ format: 'jwk' }), ...header, use: 'sig' }] },
    sign: (claims) =>
      new SignJWT(claims).setProtectedHeader({ ...header, typ: 'JWT' }).sign(pair.privateKey),
  };
}
