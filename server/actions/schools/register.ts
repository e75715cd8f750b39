import { randomBytes } from 'node:crypto';
import { endpointsOf } from '../../lti/endpoints.ts';
import { newSigningKey } from '../../lti/keys.ts';
import { DEFAULT_SWITCHES, insertSchool, listSchools } from '../../store/schools.ts';
import type { School } from '../../store/schools.ts';
import { seal } from '../../store/secrets.ts';
import { isSafeUrl } from '../../system/config.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';

export interface GivenApiKey {
  clientId: string;
  secret: string;
}

export type NewSchool = Pick<School, 'canvasUrl'> &
  Partial<Omit<School, 'signingKey' | 'apiKey'>> & { selfHosted?: boolean; apiKey?: GivenApiKey };

/** Takes a Canvas address as people copy it: with a path, or without `https://`. */
export function canvasOriginOf(address: string): string {
  const url = address.includes('://') ? address : `https://${address}`;
  if (isSafeUrl(url)) return new URL(url).origin;
  throw new UserError(`"${address}" is not an address such as https://school.instructure.com`);
}

export function newSchoolId(): string {
  return randomBytes(6).toString('hex');
}

export async function sealApiKey(config: Config, key: GivenApiKey): Promise<School['apiKey']> {
  return { clientId: key.clientId, secret: await seal(config, key.secret) };
}

export async function addSchool(config: Config, given: NewSchool): Promise<School> {
  const canvasUrl = canvasOriginOf(given.canvasUrl);
  const usual = endpointsOf(canvasUrl, given.selfHosted ?? false);
  const school: School = {
    id: given.id ?? newSchoolId(),
    name: given.name ?? new URL(canvasUrl).host,
    canvasUrl,
    issuer: given.issuer ?? usual.issuer,
    clientId: given.clientId ?? null,
    authorizeUrl: given.authorizeUrl ?? usual.authorizeUrl,
    keysUrl: given.keysUrl ?? usual.keysUrl,
    guid: given.guid ?? null,
    rootDeploymentId: given.rootDeploymentId ?? null,
    deploymentIds: given.deploymentIds ?? [],
    signingKey: await newSigningKey(config),
    apiKey: given.apiKey ? await sealApiKey(config, given.apiKey) : null,
    switches: given.switches ?? DEFAULT_SWITCHES,
    policyUrl: given.policyUrl ?? null,
  };
  const unsafe = [school.authorizeUrl, school.keysUrl].find((url) => !isSafeUrl(url));
  if (unsafe) throw new UserError(`${unsafe} is not an https:// address.`);
  await insertSchool(school);
  return school;
}

export async function schoolAt(address: string): Promise<School | null> {
  const origin = canvasOriginOf(address);
  return (await listSchools()).find(({ canvasUrl }) => canvasUrl === origin) ?? null;
}
