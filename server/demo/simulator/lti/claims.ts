import type { JWTPayload } from 'jose';
import { SECOND } from '../../../course/time.ts';
import { ltiIdsIn } from '../../world/lti-ids.ts';
import { userOf } from '../../world/world.ts';
import { contextIdOf, opaqueId } from '../school.ts';
import type { SimSchool } from '../school.ts';
import type { SimLaunch } from './launch.ts';
import { rolesClaim } from './roles.ts';
import { expandVariables } from './variables.ts';

export const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
export const DEEP_LINKING = 'https://purl.imsglobal.org/spec/lti-dl/claim/';
const CANVAS = 'https://www.instructure.com/';

/** The id_token's times are real ones, since the tool checks them against its own clock. */
export function claimsOf(school: SimSchool, launch: SimLaunch, nonce: string): JWTPayload {
  const { url, world, ltiKey } = school;
  const { user, course, placement, studentId } = launch;
  const issuedAt = Math.floor(Date.now() / SECOND);
  return {
    iss: school.issuer,
    aud: ltiKey.clientId,
    azp: ltiKey.clientId,
    sub: ltiIdsIn(course, user).subject,
    iat: issuedAt,
    exp: issuedAt + 3600,
    nonce,
    locale: 'en',
    ...personalClaims(launch),
    ...messageClaims(school, launch),
    [`${LTI}message_type`]: placement.messageType,
    [`${LTI}version`]: '1.3.0',
    [`${LTI}deployment_id`]: launch.deploymentId,
    [`${LTI}target_link_uri`]: placement.targetLinkUri,
    [`${LTI}roles`]: rolesClaim(world, course, user),
    [`${LTI}custom`]: { ...expandVariables(school, launch), ...launch.custom },
    [`${LTI}lti11_legacy_user_id`]: user.ltiIds.legacy,
    [`${LTI}lti1p1`]: { user_id: user.ltiIds.legacy },
    [`${LTI}context`]: contextClaim(school, launch),
    [`${LTI}tool_platform`]: {
      guid: school.guid,
      name: world.name,
      version: 'cloud',
      product_family_code: 'canvas',
    },
    [`${LTI}launch_presentation`]: {
      document_target: 'iframe',
      return_url: course ? `${url}/courses/${course.id}` : `${url}/accounts/1`,
      locale: 'en',
      height: 400,
      width: 800,
    },
    [`${CANVAS}placement`]: placement.name ?? null,
    ...(studentId && {
      [`${CANVAS}lti_student_id`]: studentId,
      [`${CANVAS}student_context`]: { id: ltiIdsIn(course, userOf(world, studentId)).subject },
    }),
    ...launch.claims,
  };
}

function contextClaim({ world }: SimSchool, { course }: SimLaunch): { id: string } & JWTPayload {
  if (!course) return { id: opaqueId('account'), title: world.name, type: ['Account'] };
  return {
    id: contextIdOf(course),
    label: course.code,
    title: course.name,
    type: ['http://purl.imsglobal.org/vocab/lis/v2/course#CourseOffering'],
  };
}

function personalClaims({ tool, user }: SimLaunch): JWTPayload {
  const [given, ...family] = user.name.split(' ');
  return {
    ...(['name_only', 'public'].includes(tool.privacyLevel) && {
      name: user.name,
      given_name: given,
      family_name: family.join(' '),
      [`${LTI}lis`]: { person_sourcedid: null, course_offering_sourcedid: null },
    }),
    ...(['email_only', 'public'].includes(tool.privacyLevel) && {
      email: `user${user.id}@example.edu`,
    }),
  };
}

function messageClaims(school: SimSchool, launch: SimLaunch): JWTPayload {
  const { course, placement, embed, pageId = '' } = launch;
  if (placement.messageType !== 'LtiDeepLinkingRequest') {
    const id = embed ? opaqueId('link', embed.url, embed.title) : contextClaim(school, launch).id;
    const title = embed?.title ?? course?.name ?? school.world.name;
    return { [`${LTI}resource_link`]: { id, title, description: null } };
  }
  const returnPath = `/courses/${course?.id ?? ''}/deep_linking_response?data=${pageId}`;
  return {
    [`${DEEP_LINKING}deep_linking_settings`]: {
      deep_link_return_url: school.url + returnPath,
      accept_types: ['link', 'file', 'html', 'ltiResourceLink', 'image'],
      accept_presentation_document_targets: ['embed', 'iframe', 'window'],
      accept_media_types: 'image/*,text/html,application/vnd.ims.lti.v1.ltilink,*/*',
      auto_create: false,
      accept_multiple: true,
    },
  };
}
