import express from 'express';
import type { Router } from 'express';
import { acceptInvitation, invitedCanvas } from '../../actions/schools/register.ts';
import type { Config } from '../../system/config.ts';
import { log } from '../../system/log.ts';
import { page } from '../shell/reply.ts';
import { queryOf } from '../shell/limits.ts';
import { sendReply } from '../shell/render.ts';

export function invitationRoutes(config: Config): Router {
  return express.Router().get('/lti/register/:invitation', async (request, response) => {
    const { invitation } = request.params;
    const query = queryOf(request);
    const configurationUrl = query.get('openid_configuration') ?? '';
    const token = query.get('registration_token');

    // Someone has simply clicked the link, which uses nothing up.
    if (!token || !URL.canParse(configurationUrl)) {
      const locals = {
        canvasUrl: await invitedCanvas(invitation),
        link: config.url + request.path,
      };
      return sendReply(
        request,
        response,
        page('register/invited', { title: 'Install Kith', ...locals }),
      );
    }
    const { id, name, clientId } = await acceptInvitation(config, invitation, {
      configurationUrl,
      token,
    });
    log.info({ schoolId: id }, 'school registered');
    await sendReply(
      request,
      response,
      page('register/done', { title: 'Kith is registered', name, clientId }),
    );
  });
}
