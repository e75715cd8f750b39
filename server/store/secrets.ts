import { createHash, hkdfSync, randomBytes } from 'node:crypto';
import { CompactEncrypt, compactDecrypt } from 'jose';
import type { Config } from '../system/config.ts';
import { UserError } from '../system/user-error.ts';

/** Text encrypted with AES-256-GCM, as a compact JWE. */
export type Sealed = string;

export const TOKEN_PATTERN = /^[\w-]{43}$/;

export function randomToken(): string {
  return randomBytes(32).toString('base64url');
}

/** What is stored in a token's place, so that a copy of the database opens nothing. */
export function fingerprint(token: string): string {
  return createHash('sha256').update(token).digest('base64url');
}

function keyFrom(secret: string): Uint8Array {
  return new Uint8Array(hkdfSync('sha256', secret, '', 'kith stored secrets', 32));
}

export function seal({ secrets }: Config, text: string): Promise<Sealed> {
  return new CompactEncrypt(new TextEncoder().encode(text))
    .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
    .encrypt(keyFrom(secrets[0]));
}

export async function unseal({ secrets }: Config, sealed: Sealed): Promise<string> {
  try {
    const attempts = secrets.map((secret) => compactDecrypt(sealed, keyFrom(secret)));
    return new TextDecoder().decode((await Promise.any(attempts)).plaintext);
  } catch {
    throw new UserError(
      'Kith cannot decrypt its stored keys, because KITH_SECRET has changed. ' +
        'Whoever runs Kith should give the earlier value as KITH_OLD_SECRET.',
    );
  }
}
