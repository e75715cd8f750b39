import { oauthRedirectUri } from '../../actions/connection/connect.ts';
import { setApiKey } from '../../actions/schools/set-api-key.ts';
import { scopesFor } from '../../canvas/scopes.ts';
import { adminPage } from '../admin/frame.ts';
import { redirect } from '../shell/reply.ts';
import type { PageContext, PageReply, Route } from '../shell/reply.ts';

function showSteps(context: PageContext): PageReply {
  const { config, school } = context;
  return adminPage(context, 'api-key', 'API key', {
    redirectUri: oauthRedirectUri(config),
    scopes: scopesFor(school.switches),
    keyId: school.apiKey?.clientId,
  });
}

async function saveKey({ config, school, session, form }: PageContext): Promise<PageReply> {
  const key = { clientId: form.get('clientId') ?? '', secret: form.get('secret') ?? '' };
  await setApiKey(config, school, key, session.userId);
  return redirect('/admin/api-key');
}

export const registerRoutes: Route[] = [
  { method: 'get', path: '/admin/api-key', audience: 'admin', handle: showSteps },
  { method: 'post', path: '/admin/api-key', audience: 'admin', handle: saveKey },
];
