import { probeApiKey } from '../../canvas/api-key.ts';
import { isCanvasError } from '../../canvas/errors.ts';
import { refreshAccessToken } from '../../canvas/oauth.ts';
import type { ApiKey } from '../../canvas/oauth.ts';
import { scopesFor } from '../../canvas/scopes.ts';
import type { School } from '../../store/schools.ts';
import { randomToken } from '../../store/secrets.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { oauthRedirectUri } from './canvas-access.ts';

const NOT_ACCEPTED = 'Canvas does not accept that API key. Check its id and secret.';

/** Canvas checks a key's id and secret before it looks for the refresh token, so any token will do. */
async function checkSecret(key: ApiKey): Promise<void> {
  try {
    await refreshAccessToken(key, randomToken());
  } catch (error) {
    if (isCanvasError(error, 'key')) throw new UserError(NOT_ACCEPTED);
    if (!isCanvasError(error, 'reconnect')) throw error;
  }
}

/** What the admin must change in Canvas, or null. Throws if the id and secret are not a key's. */
export async function apiKeyFault(
  config: Config,
  { switches }: School,
  key: ApiKey,
): Promise<string | null> {
  await checkSecret(key);
  const redirectUri = oauthRedirectUri(config);
  const state = await probeApiKey(key, { redirectUri, scopes: scopesFor(switches) });
  const name = `API key ${key.clientId}`;
  switch (state.fault) {
    case null:
      return null;
    case 'id':
      throw new UserError(NOT_ACCEPTED);
    case 'redirect':
      return `${name} lacks Kith's redirect URI. Add ${redirectUri} under Redirect URIs.`;
    case 'scopes':
      return `${name} lacks scopes. Add ${state.missing.join(', ') || "all of Kith's scopes"}`;
    case 'off':
      return `${name} is OFF. Set its state to ON under Developer Keys.`;
    case 'unknown':
      return `Canvas refused Kith's request for the consent page of ${name}, and gave no known reason. Check for a firewall in front of /login/oauth2/auth.`;
  }
}
