import { Router } from 'express';
import type { Request } from 'express';
import { z } from 'zod';
import {
  acceptInvitation,
  invitedCanvas,
  registeredBy,
} from '../../actions/schools/invitations.ts';
import { parse, text } from '../shell/fields.ts';
import { sendReply } from '../shell/render.ts';
import { page } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';

/** Null when someone has simply clicked the link, which uses nothing up. */
const registrationQuery = z
  .object({ openid_configuration: text, registration_token: text })
  .transform(({ openid_configuration: configurationUrl, registration_token: token }) =>
    token && URL.canParse(configurationUrl) ? { configurationUrl, token } : null,
  );

async function showInvitation(request: Request, invitation: string): Promise<PageReply> {
  const { config } = request.app.locals;
  const asked = parse(registrationQuery, request.query);
  const registered =
    (await registeredBy(invitation, asked)) ??
    (asked && (await acceptInvitation(config, invitation, asked)));
  if (registered)
    return page('register/done', {
      ...registered,
      isInCanvas: asked !== null,
      title: 'Kith is registered',
    });
  return page('register/invited', {
    title: 'Install Kith',
    canvasUrl: await invitedCanvas(invitation),
    link: config.url + request.path,
  });
}

export const invitationRoutes = Router().get(
  '/lti/register/:invitation',
  async (request, response) => {
    sendReply(request, response, await showInvitation(request, request.params.invitation));
  },
);
