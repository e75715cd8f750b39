import { Router } from 'express';
import { z } from 'zod';
import { acceptInvitation, invitedCanvas } from '../../actions/schools/register.ts';
import { log } from '../../system/log.ts';
import { parse, text } from '../shell/fields.ts';
import { sendReply } from '../shell/render.ts';
import { page } from '../shell/reply.ts';

const registrationQuery = z.object({ openid_configuration: text, registration_token: text });

export const invitationRoutes = Router().get(
  '/lti/register/:invitation',
  async (request, response) => {
    const { config } = request.app.locals;
    const { invitation } = request.params;
    const query = parse(registrationQuery, request.query);
    const { openid_configuration: configurationUrl, registration_token: token } = query;

    // Someone has simply clicked the link, which uses nothing up.
    if (!token || !URL.canParse(configurationUrl)) {
      const locals = {
        canvasUrl: await invitedCanvas(invitation),
        link: config.url + request.path,
      };
      sendReply(request, response, page('register/invited', { title: 'Install Kith', ...locals }));
      return;
    }
    const { id, name, clientId } = await acceptInvitation(config, invitation, {
      configurationUrl,
      token,
    });
    log.info({ schoolId: id }, 'school registered');
    sendReply(
      request,
      response,
      page('register/done', { title: 'Kith is registered', name, clientId }),
    );
  },
);
