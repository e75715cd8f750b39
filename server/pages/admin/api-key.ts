import { z } from 'zod';
import { oauthRedirectUri } from '../../actions/connection/connect.ts';
import { setApiKey } from '../../actions/schools/set-api-key.ts';
import { scopesFor } from '../../canvas/scopes.ts';
import type { PageContext } from '../shell/context.ts';
import { parse, text } from '../shell/fields.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminPage } from './frame.ts';

export function showApiKey(context: PageContext): PageReply {
  const { config, school } = context;
  return adminPage(context, 'admin/api-key', {
    title: 'API key',
    redirectUri: oauthRedirectUri(config),
    scopes: scopesFor(school.switches),
    keyId: school.apiKey?.clientId,
  });
}

const keyForm = z.object({ clientId: text, secret: text });

export async function saveApiKey({
  config,
  school,
  session,
  form,
}: PageContext): Promise<PageReply> {
  await setApiKey(config, school, parse(keyForm, form), session.userId);
  return redirect('/admin/api-key');
}
