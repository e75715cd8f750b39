import { z } from 'zod';
import type { Id } from '../../../course/record.ts';

export const privacyLevel = z.enum(['anonymous', 'name_only', 'email_only', 'public']);
export const customFields = z.record(z.string(), z.string()).default({});

export interface SimPlacement {
  name: string;
  label: string;
  messageType: string;
  targetLinkUri: string;
  custom: Record<string, string>;
  visibility: string;
}

/** Where an LTI key is installed. Each install has its own deployment id. */
export interface Installs {
  account: 'none' | 'unavailable' | 'available';
  /** The courses in which the account's install has the other availability. */
  exceptionIds: Set<Id>;
  /** The account has been given the key by its client id as well. */
  hasSecondCopy: boolean;
  courseIds: Set<Id>;
}

export function noInstalls(): Installs {
  return { account: 'none', exceptionIds: new Set(), hasSecondCopy: false, courseIds: new Set() };
}

/** An LTI key. */
export interface Tool {
  title: string;
  on: boolean;
  installs: Installs;
  loginUrl: string;
  targetLinkUri: string;
  redirectUris: string[];
  jwksUrl: string;
  privacyLevel: z.infer<typeof privacyLevel>;
  custom: Record<string, string>;
  placements: SimPlacement[];
}

const placement = z.object({
  placement: z.string(),
  message_type: z.string().default('LtiResourceLinkRequest'),
  enabled: z.boolean().default(true),
  text: z.string().optional(),
  target_link_uri: z.url().optional(),
  visibility: z.string().default('public'),
  custom_fields: customFields,
});

const extension = z.object({
  platform: z.literal('canvas.instructure.com'),
  privacy_level: privacyLevel,
  settings: z.object({ text: z.string().optional(), placements: z.array(placement) }),
});

const developerKey = z.object({
  title: z.string(),
  description: z.string(),
  oidc_initiation_url: z.url(),
  target_link_uri: z.url(),
  public_jwk_url: z.url(),
  custom_fields: customFields,
  extensions: z.tuple([extension]),
});

/** Reads the JSON that an admin pastes into a developer key. Throws if Canvas would refuse it. */
export function toolFromJson(json: unknown, redirectUris?: string[]): Tool {
  const key = developerKey.parse(json);
  const [{ privacy_level, settings }] = key.extensions;
  return {
    title: key.title,
    on: false,
    installs: noInstalls(),
    loginUrl: key.oidc_initiation_url,
    targetLinkUri: key.target_link_uri,
    redirectUris: redirectUris ?? [key.target_link_uri],
    jwksUrl: key.public_jwk_url,
    privacyLevel: privacy_level,
    custom: key.custom_fields,
    placements: settings.placements
      .filter(({ enabled }) => enabled)
      .map((each) => ({
        name: each.placement,
        label: each.text ?? settings.text ?? key.title,
        messageType: each.message_type,
        targetLinkUri: each.target_link_uri ?? key.target_link_uri,
        custom: each.custom_fields,
        visibility: each.visibility,
      })),
  };
}
