import type { Id } from '../../course/record.ts';
import { audit } from '../../store/audit.ts';
import { updateSchool } from '../../store/schools.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { apiKeyFault } from '../connection/api-key-fault.ts';
import { sealApiKey } from './register.ts';
import type { GivenApiKey } from './register.ts';

/**
 * Stores a key only once Canvas has accepted it, so a slip cannot break a working school. With
 * `mayBeUnfinished`, a true id and secret are enough, and it gives what is left to do in Canvas.
 */
export async function setApiKey(
  config: Config,
  school: School,
  given: GivenApiKey,
  actorId: Id | null,
  { mayBeUnfinished = false } = {},
): Promise<string | null> {
  const [clientId, secret] = [given.clientId.trim(), given.secret.trim()];
  if (!/^\d+$/.test(clientId) || !secret) {
    throw new UserError(
      'Give the API key\'s id, which is a number, and its secret from "Show Key".',
    );
  }
  if (clientId === school.clientId) {
    throw new UserError('That is the id of the LTI key. The API key is a second developer key.');
  }
  const key = { origin: school.canvasUrl, clientId, clientSecret: secret };
  const fault = await apiKeyFault(config, school, key);
  if (fault && !mayBeUnfinished) throw new UserError(`Not saved. ${fault}`);
  await updateSchool(school.id, { apiKey: await sealApiKey(config, { clientId, secret }) });
  await audit({ schoolId: school.id, actorId, action: 'api-key' });
  return fault;
}
