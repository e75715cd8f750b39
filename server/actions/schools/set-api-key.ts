import { isCanvasError } from '../../canvas/errors.ts';
import { refreshAccessToken } from '../../canvas/oauth.ts';
import type { ApiKey } from '../../canvas/oauth.ts';
import type { Id } from '../../course/record.ts';
import { audit } from '../../store/audit.ts';
import { updateSchool } from '../../store/schools.ts';
import type { School } from '../../store/schools.ts';
import { randomToken } from '../../store/secrets.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { sealApiKey } from './register.ts';
import type { GivenApiKey } from './register.ts';

/** Canvas checks a key's id and secret before it looks for the refresh token, so any token will do. */
export async function checkApiKey(key: ApiKey): Promise<void> {
  try {
    await refreshAccessToken(key, randomToken());
  } catch (error) {
    if (isCanvasError(error, 'key')) {
      throw new UserError(
        'Canvas does not accept that API key. Check its id and secret, and that its state is ON.',
      );
    }
    if (!isCanvasError(error, 'reconnect')) throw error;
  }
}

/** Stores a key only once Canvas has accepted it, so a slip cannot break a working school. */
export async function setApiKey(
  config: Config,
  school: School,
  given: GivenApiKey,
  actorId: Id | null,
): Promise<void> {
  const [clientId, secret] = [given.clientId.trim(), given.secret.trim()];
  if (!/^\d+$/.test(clientId) || !secret) {
    throw new UserError(
      'Give the API key\'s id, which is a number, and its secret from "Show Key".',
    );
  }
  if (clientId === school.clientId) {
    throw new UserError('That is the id of the LTI key. The API key is a second developer key.');
  }
  await checkApiKey({ origin: school.canvasUrl, clientId, clientSecret: secret });
  await updateSchool(school.id, { apiKey: await sealApiKey(config, { clientId, secret }) });
  await audit({ schoolId: school.id, actorId, action: 'api-key' });
}
