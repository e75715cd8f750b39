import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../course/time.ts';
import { findGrant, listGrants, lockGrant, unlockGrant } from '../../store/grants.ts';
import type { Grantor } from '../../store/grants.ts';
import { listSchools, updateSchool } from '../../store/schools.ts';
import { seal, unseal } from '../../store/secrets.ts';
import type { Sealed } from '../../store/secrets.ts';
import type { Config } from '../../system/config.ts';

async function reseal(config: Config, sealed: Sealed): Promise<Sealed> {
  return seal(config, await unseal(config, sealed));
}

// Takes the same lock as a refresh, so that neither undoes the other.
async function resealGrant(config: Config, grantor: Grantor): Promise<void> {
  const grant = await findGrant(grantor);
  if (!grant) return;
  const accessToken = await reseal(config, grant.accessToken);
  const refreshToken = await reseal(config, grant.refreshToken);
  if (await lockGrant(grant, MINUTE)) {
    await unlockGrant(grant, { accessToken, refreshToken });
  } else {
    await sleep(100);
    await resealGrant(config, grantor);
  }
}

/** Encrypts everything again under the current secret. Safe to repeat, and while Kith runs. */
export async function rotateKey(config: Config): Promise<{ schools: number; grants: number }> {
  const schools = await listSchools();
  let grants = 0;
  for (const { id, signingKey, apiKey } of schools) {
    await updateSchool(id, {
      signingKey: { ...signingKey, privateKey: await reseal(config, signingKey.privateKey) },
      ...(apiKey && { apiKey: { ...apiKey, secret: await reseal(config, apiKey.secret) } }),
    });
    for (const grant of await listGrants(id)) {
      await resealGrant(config, grant);
      grants++;
    }
  }
  return { schools: schools.length, grants };
}
