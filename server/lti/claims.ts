import { IANAZone } from 'luxon';
import { z } from 'zod';
import type { DeepLinkRequest } from '../store/sessions.ts';
import { isSafeUrl } from '../system/config.ts';
import { LaunchError } from './launch-error.ts';

/** A launch's claims, in Kith's own terms. Null is whatever Canvas did not say. */
export interface Launch {
  nonce: string;
  deploymentId: string;
  guid: string;
  /** The Canvas host in the browser's address bar. */
  canvasOrigin: string | null;
  /** The course to which Canvas would return the browser. */
  returnCourseId: string | null;
  subject: string;
  legacyId: string | null;
  name: string;
  locale: string | null;
  roles: string[];
  context: { id: string; title: string; isCourse: boolean };
  placement: string | null;
  /** The student whose context card was opened. */
  cardStudentId: string | null;
  deepLink: DeepLinkRequest | null;
  // The rest are custom fields. Canvas signs them, but whoever manages an install can edit them.
  userId: string;
  courseId: string | null;
  realUserId: string | null;
  sectionIds: string[];
  sectionRestricted: boolean | null;
  /** Null when the key lacks the field. */
  managesKeys: boolean | null;
  timeZone: string | null;
  highContrast: boolean;
  /** Names the discussion that an embed is for. */
  discussion: string | null;
}

const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
const CANVAS = 'https://www.instructure.com/';
const DEEP_LINKING = 'https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings';
const COURSE = 'http://purl.imsglobal.org/vocab/lis/v2/course#CourseOffering';
const NOT_MASQUERADING = '$Canvas.masqueradingUser.id';

function orNull<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  return schema.nullable().catch(null);
}

// A variable without a value arrives as its own name. Old builds send numbers and booleans bare.
const variable = z.union([z.string(), z.int(), z.boolean()]).transform(String);
const digits = variable.pipe(z.string().regex(/^\d+$/));
const id = orNull(digits);
const yesOrNo = orNull(variable.pipe(z.stringbool()));
const text = z.string().catch('');
const safeUrl = z.string().refine(isSafeUrl);

const customFields = z.object({
  user_id: id,
  course_id: id,
  // Required, or removing the field would pass "Act as user" off as an ordinary launch.
  real_user_id: z.union([z.literal([NOT_MASQUERADING, null]).transform(() => null), digits]),
  section_ids: variable.catch('').transform((ids) => ids.match(/\d+/g) ?? []),
  section_restricted: yesOrNo,
  admin_permissions: orNull(z.string()),
  time_zone: orNull(z.string().refine((zone) => IANAZone.create(zone).isValid)),
  high_contrast: yesOrNo,
  discussion: orNull(z.string().regex(/^[\w-]{1,80}$/)),
});

const deepLinkSettings = z.object({
  deep_link_return_url: safeUrl,
  accept_types: z.array(z.string()),
  data: orNull(z.string()),
});

const idToken = z.object({
  exp: z.number(),
  iat: z.number(),
  nonce: z.string(),
  sub: z.string(),
  name: text,
  locale: orNull(z.string().regex(/^[a-z]{2,3}(-[a-z\d]{1,8}){0,4}$/i)),
  [`${LTI}lti11_legacy_user_id` as const]: orNull(z.string().min(1)),
  [`${LTI}version` as const]: z.literal('1.3.0'),
  [`${LTI}message_type` as const]: z.enum(['LtiResourceLinkRequest', 'LtiDeepLinkingRequest']),
  [`${LTI}resource_link` as const]: orNull(z.object({ id: z.string().min(1) })),
  [`${LTI}deployment_id` as const]: text,
  [`${LTI}target_link_uri` as const]: text,
  [`${LTI}roles` as const]: z.array(z.string()),
  [`${LTI}tool_platform` as const]: z.object({
    guid: z.string(),
    name: text,
    product_family_code: text,
  }),
  [`${LTI}context` as const]: z.object({ id: z.string(), title: text, type: z.array(z.string()) }),
  [`${LTI}launch_presentation` as const]: orNull(z.object({ return_url: safeUrl })),
  [`${LTI}custom` as const]: orNull(customFields),
  [`${CANVAS}placement` as const]: orNull(z.string()),
  [`${CANVAS}lti_student_id` as const]: id,
  [DEEP_LINKING]: orNull(deepLinkSettings),
});

type IdToken = z.infer<typeof idToken>;

function deepLinkOf(token: IdToken): DeepLinkRequest | null {
  if (token[`${LTI}message_type`] !== 'LtiDeepLinkingRequest') return null;
  const settings = token[DEEP_LINKING];
  if (!settings) throw new LaunchError('malformed');
  return {
    deploymentId: token[`${LTI}deployment_id`],
    returnUrl: settings.deep_link_return_url,
    acceptTypes: settings.accept_types,
    data: settings.data,
  };
}

/** A card that was opened again in a window of its own names its student in the address. */
function cardStudentOf(token: IdToken): string | null {
  const address = URL.parse(token[`${LTI}target_link_uri`]);
  return token[`${CANVAS}lti_student_id`] ?? id.parse(address?.searchParams.get('student'));
}

export function readClaims(payload: unknown): Launch {
  const token = idToken.safeParse(payload).data;
  if (!token) throw new LaunchError('malformed');
  const platform = token[`${LTI}tool_platform`];
  if (!['canvas', ''].includes(platform.product_family_code)) throw new LaunchError('platform');
  const isLinked = token[`${LTI}resource_link`] && token[`${LTI}target_link_uri`];
  if (token[`${LTI}message_type`] === 'LtiResourceLinkRequest' && !isLinked)
    throw new LaunchError('malformed');
  if (!token[`${LTI}deployment_id`]) throw new LaunchError('deployment');
  const custom = token[`${LTI}custom`];
  if (!custom?.user_id) throw new LaunchError('fields');
  const context = token[`${LTI}context`];
  const isCourse = context.type.includes(COURSE);
  const presentation = token[`${LTI}launch_presentation`];
  const returnUrl = presentation && new URL(presentation.return_url);
  return {
    nonce: token.nonce,
    deploymentId: token[`${LTI}deployment_id`],
    guid: platform.guid,
    canvasOrigin: returnUrl?.origin ?? null,
    returnCourseId: /^\/courses\/(\d+)(\/|$)/.exec(returnUrl?.pathname ?? '')?.[1] ?? null,
    subject: token.sub,
    legacyId: token[`${LTI}lti11_legacy_user_id`],
    name: token.name,
    locale: token.locale,
    roles: token[`${LTI}roles`],
    context: { id: context.id, title: context.title, isCourse },
    placement: token[`${CANVAS}placement`],
    cardStudentId: cardStudentOf(token),
    deepLink: deepLinkOf(token),
    userId: custom.user_id,
    courseId: custom.course_id,
    realUserId: custom.real_user_id,
    sectionIds: custom.section_ids,
    sectionRestricted: custom.section_restricted,
    managesKeys: custom.admin_permissions?.split(',').includes('manage_developer_keys') ?? null,
    timeZone: custom.time_zone,
    highContrast: custom.high_contrast === true,
    discussion: custom.discussion,
  };
}
