// Run by proxy.test.ts: one call of each kind that Kith makes. Prints each result or error.
import { probeApiKey } from '../../server/canvas/api-key.ts';
import { createCanvasClient } from '../../server/canvas/client.ts';
import { seesWholeCourse } from '../../server/canvas/course-details.ts';
import { refreshAccessToken } from '../../server/canvas/oauth.ts';
import { endpointsOf } from '../../server/lti/endpoints.ts';
import { countPlatformKeys } from '../../server/lti/keys.ts';
import { discoverPlatform } from '../../server/lti/registration.ts';
import type { School } from '../../server/store/schools.ts';

const { canvasUrl, courseId, apiKey, refreshToken, registration } = JSON.parse(process.argv[2]!);
const key = { origin: canvasUrl, clientId: apiKey.clientId, clientSecret: apiKey.secret };
const query = new URL(registration).searchParams;
const renew = async () => (await refreshAccessToken(key, refreshToken)).accessToken;

const calls = {
  keys: () => countPlatformKeys(endpointsOf(canvasUrl, true) as School),
  async registration() {
    const configurationUrl = query.get('openid_configuration')!;
    const token = query.get('registration_token')!;
    return (await discoverPlatform(canvasUrl, { configurationUrl, token })).name;
  },
  apiKey: () => probeApiKey(key, { redirectUri: apiKey.redirectUris[0], scopes: [] }),
  rest() {
    const tokens = { current: renew, renew };
    return seesWholeCourse(
      createCanvasClient({ origin: canvasUrl, tokens, retryDelay: 0 }),
      courseId,
    );
  },
};

const results = {};
for (const [name, call] of Object.entries(calls))
  results[name] = await call().catch(({ message }) => message);
console.log(JSON.stringify(results));
