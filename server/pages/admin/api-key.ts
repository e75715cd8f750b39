import { z } from 'zod';
import { oauthRedirectUri } from '../../actions/connection/canvas-access.ts';
import { checkApiKey } from '../../actions/schools/diagnose.ts';
import { setApiKey } from '../../actions/schools/set-api-key.ts';
import { scopesFor } from '../../canvas/scopes.ts';
import { UserError } from '../../system/user-error.ts';
import type { PageContext } from '../shell/context.ts';
import { parse, text } from '../shell/fields.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminPage } from './frame.ts';

/** Asks Canvas afresh, since the key can be changed there at any time. */
async function faultOfSavedKey({ config, school }: PageContext): Promise<string | null> {
  try {
    if (school.apiKey) await checkApiKey(config, school);
    return null;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

export async function showApiKey(context: PageContext): Promise<PageReply> {
  const { config, school } = context;
  return adminPage(context, 'admin/api-key', {
    title: 'API key',
    redirectUri: oauthRedirectUri(config),
    scopes: scopesFor(school.switches),
    keyId: school.apiKey?.clientId,
    fault: await faultOfSavedKey(context),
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
