import { WEEK } from '../../course/time.ts';
import { discoverPlatform, registerTool } from '../../lti/registration.ts';
import type { Platform, RegistrationRequest } from '../../lti/registration.ts';
import { toolConfig } from '../../lti/tool-config.ts';
import { listSchools, updateSchool } from '../../store/schools.ts';
import type { School } from '../../store/schools.ts';
import { fingerprint } from '../../store/secrets.ts';
import { ticketBook } from '../../store/tickets.ts';
import type { Config } from '../../system/config.ts';
import { log } from '../../system/log.ts';
import { UserError } from '../../system/user-error.ts';
import { addSchool, canvasOriginOf, newSchoolId, schoolAt } from './register.ts';

/** What an invitation did. Its link shows this again for a week. */
export interface Registered {
  schoolId: string;
  name: string;
  clientId: string;
  replacedClientId: string | null;
  /** Newer Canvas installs the key as it makes it, unavailable until an admin says where. */
  isInstalled: boolean;
  hasApiKey: boolean;
}

const invitations = ticketBook<{ canvasUrl: string }>('invitation', WEEK);
const receipts = ticketBook<Registered & { attempt: string }>('registered', WEEK);

const ASK_AGAIN = 'Ask whoever runs Kith for a new one.';
const NO_INVITATION = `This invitation has been used or is over a week old. ${ASK_AGAIN}`;

/** A link that registers one Canvas, once. For a school that Kith has, it replaces the LTI key. */
export async function invite(config: Config, address: string): Promise<string> {
  const token = await invitations.issue({ canvasUrl: canvasOriginOf(address) });
  return `${config.url}/lti/register/${token}`;
}

export async function invitedCanvas(token: string): Promise<string> {
  const invitation = await invitations.peek(token);
  if (!invitation) throw new UserError(NO_INVITATION);
  return invitation.canvasUrl;
}

/** Null while the invitation is unused. A reload repeats Canvas's token, and a new attempt does not. */
export async function registeredBy(
  token: string,
  request: RegistrationRequest | null,
): Promise<Registered | null> {
  const receipt = await receipts.peek(token);
  if (!receipt || !request || receipt.attempt === fingerprint(request.token)) return receipt;
  throw new UserError(
    `This invitation has been used: it made LTI key ${receipt.clientId}. If that key is still in ` +
      `Canvas, close this and go on with it. If not, you need another invitation. ${ASK_AGAIN}`,
  );
}

/** Only the invited address can take a school over, since any server could claim its guid. */
async function schoolToRenew(canvasUrl: string, platform: Platform): Promise<School | null> {
  const { guid, keysUrl } = platform;
  const known = await schoolAt(canvasUrl);
  if (known?.guid && guid && known.guid !== guid) {
    throw new UserError(
      `Kith has another institution registered at ${canvasUrl}. Whoever runs Kith must remove school ${known.id} first.`,
    );
  }
  const twin = (await listSchools()).find((each) => each.guid === guid && each.keysUrl === keysUrl);
  if (!known && guid && twin) {
    throw new UserError(
      `Your school is registered already, as ${twin.canvasUrl}, and its LTI key works at this address too. To replace that key, ask for an invitation for ${twin.canvasUrl}.`,
    );
  }
  return known;
}

/** LTI Dynamic Registration. An attempt that is turned down leaves the invitation usable. */
export async function acceptInvitation(
  config: Config,
  token: string,
  request: RegistrationRequest,
): Promise<Registered> {
  const canvasUrl = await invitedCanvas(token);
  const platform = await discoverPlatform(canvasUrl, request);
  const known = await schoolToRenew(canvasUrl, platform);
  const id = known?.id ?? newSchoolId();
  const { clientId, deploymentId } = await registerTool(platform, request, toolConfig(config, id));
  if (!(await invitations.redeem(token))) throw new UserError(NO_INVITATION);

  const { issuer, authorizeUrl, keysUrl, guid } = platform;
  const key = {
    issuer,
    authorizeUrl,
    keysUrl,
    guid: guid ?? known?.guid ?? null,
    clientId,
    rootDeploymentId: deploymentId,
  };
  // The old key's installs go with it.
  const isListed = deploymentId !== null && known !== null && known.deploymentIds.length > 0;
  if (known) await updateSchool(id, { ...key, ...(isListed && { deploymentIds: [deploymentId] }) });
  const school = known ?? (await addSchool(config, { ...key, id, canvasUrl, name: platform.name }));
  log.info({ schoolId: id }, 'school registered');
  const registered: Registered = {
    schoolId: id,
    name: school.name,
    clientId,
    replacedClientId: known?.clientId ?? null,
    isInstalled: deploymentId !== null,
    hasApiKey: school.apiKey !== null,
  };
  await receipts.issue({ ...registered, attempt: fingerprint(request.token) }, token);
  return registered;
}
