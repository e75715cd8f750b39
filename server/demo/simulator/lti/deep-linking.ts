import { Router } from 'express';
import { createRemoteJWKSet, jwtVerify } from 'jose';
import { z } from 'zod';
import { addPage } from '../../world/coursework.ts';
import { parameter } from '../parameters.ts';
import { found, SimRefusal } from '../rest/refusal.ts';
import type { SimSchool } from '../school.ts';
import { renderBare } from '../shell/render.ts';
import { DEEP_LINKING, LTI } from './claims.ts';
import { deploymentIn } from './installs.ts';
import { customFields } from './tool.ts';

const link = z.object({
  type: z.literal('ltiResourceLink'),
  title: z.string().optional(),
  url: z.url().optional(),
  custom: customFields,
  iframe: z.object({ height: z.coerce.number().optional() }).optional(),
});

/** Takes the tool's signed answer and puts its links in the page or prompt being edited. */
export function deepLinkingRoutes(school: SimSchool): Router {
  return Router().post('/courses/:id/deep_linking_response', async (req, res) => {
    const course = found(school.world.courses.find(({ id }) => id === req.params.id));
    const tool = found(school.tool);
    const jwt = parameter(req, 'JWT');
    const links = await verifiedLinks(school, course.id, jwt).catch((error: unknown) => {
      throw new SimRefusal(400, { errors: { jwt: String(error) } });
    });
    const data = parameter(req, 'data');
    const topic = course.topics.get(data);
    const page = topic ?? course.pages.find(({ id }) => id === data) ?? addPage(course, 'New page');
    for (const { title = tool.title, url = tool.targetLinkUri, custom, iframe } of links) {
      page.embeds.push({ title, url, custom, height: iframe?.height ?? 400 });
    }
    const pagePath = `/courses/${course.id}/${topic ? 'discussion_topics' : 'pages'}/${page.id}`;
    await renderBare(res, 'deep-link-done', { title: 'Added', pagePath });
  });
}

async function verifiedLinks(
  school: SimSchool,
  courseId: string,
  jwt: string,
): Promise<z.infer<typeof link>[]> {
  const { clientId } = school.ltiKey;
  const keys = createRemoteJWKSet(new URL(found(school.tool).jwksUrl));
  const { payload } = await jwtVerify(jwt, keys, {
    issuer: clientId,
    audience: school.issuer,
    requiredClaims: ['exp', 'iat', 'nonce'],
  });
  z.literal('LtiDeepLinkingResponse').parse(payload[`${LTI}message_type`]);
  z.literal(found(deploymentIn(school, courseId))).parse(payload[`${LTI}deployment_id`]);
  return z.array(link).parse(payload[`${DEEP_LINKING}content_items`] ?? []);
}
