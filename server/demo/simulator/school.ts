import { createHash, randomBytes } from 'node:crypto';
import type { Id } from '../../course/record.ts';
import type { SimCourse, World } from '../world/types.ts';
import type { Signer } from './lti/signer.ts';
import type { Tool } from './lti/tool.ts';

export type Fault = '429' | '403' | '5xx' | 'reset' | 'hang' | 'lost-reply';

/** All of these may be changed while the simulator runs. */
export interface Behaviour {
  latencyMs: number;
  /** The status of a throttled reply. Null turns the bucket off. */
  throttleStatus: 403 | 429 | null;
  /** What one request leaves in the bucket. Null makes it the request's time in seconds. */
  requestCost: number | null;
  /** Older builds answer 401 where the user lacks a right. */
  forbiddenStatus: 401 | 403;
  /** How long `/view` answers 503 after it is first asked for. Null starts every cache built. */
  viewBuildMs: number | null;
  /** Stops rebuilding views: later entries come as `new_entries`, edits and deletions not at all. */
  staleViews: boolean;
  maxPerPage: number;
  /**
   * Under `apps`, registering installs the key in the root account, unavailable. A locked app
   * cannot also be installed by its client id.
   */
  installFlow: 'client-id' | 'apps' | 'locked-apps';
  /** How late the frame that forwards to platform storage loads. */
  storageDelayMs: number;
  /** After Back, launches before the browser has restored the tool's frame, and not after. */
  launchesAtOnce: boolean;
  /** Asked before each REST request. `lost-reply` does the work and then drops the connection. */
  fault: (request: { method: string; path: string }) => Fault | null;
  /** Changes the body of a successful REST reply, as another version of Canvas might. */
  alter: (body: unknown, route: string) => unknown;
}

export const DEFAULT_BEHAVIOUR: Behaviour = {
  latencyMs: 0,
  throttleStatus: 403,
  requestCost: null,
  forbiddenStatus: 403,
  viewBuildMs: 0,
  staleViews: false,
  maxPerPage: 100,
  installFlow: 'client-id',
  storageDelayMs: 0,
  launchesAtOnce: false,
  fault: () => null,
  alter: (body) => body,
};

/** The developer key for the REST API. */
export interface SimApiKey {
  clientId: string;
  secret: string;
  /** Checked at consent and on each API call, but not by the token route. */
  on: boolean;
  /** Users who may not authorize this key. */
  barredIds: Id[];
  redirectUris: string[];
  /** Null when "Enforce Scopes" is off. */
  scopes: string[] | null;
  allowIncludes: boolean;
}

export interface Token {
  userId: Id;
  accessToken: string;
  refreshToken: string;
  scopes: string[] | null;
  /** By the world's clock. */
  expiresAt: number;
  revoked: boolean;
}

export interface Counters {
  /** Each REST request, as `GET /api/v1/...?...`. */
  requests: string[];
  throttled: number;
  faults: number;
  refreshes: number;
  mostAtOnce: number;
}

export function emptyCounters(): Counters {
  return { requests: [], throttled: 0, faults: 0, refreshes: 0, mostAtOnce: 0 };
}

/** What the parts of one running simulator share. */
export interface SimSchool {
  url: string;
  world: World;
  issuer: string;
  guid: string;
  signer: Signer;
  /** The ids that the LTI key and its install in the root account have, or will have. */
  ltiKey: { clientId: string; deploymentId: string };
  tool: Tool | null;
  apiKey: SimApiKey;
  tokens: Token[];
  behaviour: Behaviour;
  counters: Counters;
}

export function randomSecret(): string {
  return randomBytes(24).toString('hex');
}

/** 40 hex digits that depend only on the parts, like Canvas's LTI context ids. */
export function opaqueId(...parts: string[]): string {
  return createHash('sha1').update(parts.join(':')).digest('hex');
}

export function contextIdOf(course: SimCourse): string {
  return opaqueId('course', course.id);
}
