import { oauthRedirectUri } from '../../actions/connection/connect.ts';
import { setApiKey } from '../../actions/schools/set-api-key.ts';
import { scopesFor } from '../../canvas/scopes.ts';
import { adminPage } from '../admin/frame.ts';
import { redirect } from '../route.ts';
import type { AdminContext, Reply, Route } from '../route.ts';

function showSteps(context: AdminContext): Reply {
  const { config, school } = context;
  return adminPage(context, 'api-key', 'API key', {
    redirectUri: oauthRedirectUri(config),
    scopes: scopesFor(school.switches),
    keyId: school.apiKey?.clientId,
  });
}

async function saveKey({ config, school, session, form }: AdminContext): Promise<Reply> {
  const key = { clientId: form.get('clientId') ?? '', secret: form.get('secret') ?? '' };
  await setApiKey(config, school, key, session.userId);
  return redirect('/admin/api-key');
}

export const registerRoutes: Route[] = [
  { method: 'get', path: '/admin/api-key', audience: 'admin', handle: showSteps },
  { method: 'post', path: '/admin/api-key', audience: 'admin', handle: saveKey },
];
