import { createInterface } from 'node:readline';
import { hasGrant, oauthRedirectUri, revokeGrant } from '../actions/connection/canvas-access.ts';
import { eraseSchool } from '../actions/records/erase.ts';
import { invite } from '../actions/schools/invitations.ts';
import { addSchool, schoolAt } from '../actions/schools/register.ts';
import { rotateKey } from '../actions/schools/rotate-key.ts';
import { setApiKey } from '../actions/schools/set-api-key.ts';
import { scopesFor } from '../canvas/scopes.ts';
import { idFromTyped } from '../canvas/typed-id.ts';
import { launchUrl, toolConfigUrl } from '../lti/tool-config.ts';
import { listCourses } from '../store/courses.ts';
import { deleteSchool, findSchool, listSchools, updateSchool } from '../store/schools.ts';
import type { School } from '../store/schools.ts';
import type { Config } from '../system/config.ts';
import { UserError } from '../system/user-error.ts';
import { printTable, printable } from './output.ts';
import { withDatabase, withSchool } from './with-database.ts';

export interface SchoolOptions {
  name?: string;
  clientId?: string;
  apiKeyId?: string;
  deployments?: string;
  rootDeployment?: string;
  selfHosted?: boolean;
  issuer?: string;
}

/** Reads a line without showing it. An argument would stay in the shell's history. */
async function askSecret(): Promise<string> {
  const { stdin, stderr } = process;
  if (stdin.isTTY) stderr.write('API key secret (not shown): ');
  const lines = createInterface({ input: stdin, terminal: stdin.isTTY });
  const first = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (stdin.isTTY) stderr.write('\n');
  return first.done ? '' : first.value;
}

async function apply(config: Config, school: School, options: SchoolOptions): Promise<void> {
  const { apiKeyId, deployments } = options;
  const name = options.name?.trim() ?? school.name;
  const clientId = options.clientId?.trim() ?? school.clientId;
  if (name === '') throw new UserError('--name is empty. Give what to call the school.');
  if (clientId === '') throw new UserError("--client-id is empty. Give the LTI key's client id.");
  const listed = deployments?.split(/[\s,]+/).filter((id) => id && id !== 'any');
  const rootDeploymentId = options.rootDeployment?.trim() ?? school.rootDeploymentId;
  if (rootDeploymentId !== null && !/^\d+:\S+$/.test(rootDeploymentId)) {
    throw new UserError(
      "--root-deployment takes a deployment id, such as 12:8865aa05b4b7. Canvas shows it in the root account's list of apps.",
    );
  }
  const deploymentIds = listed ?? school.deploymentIds;
  const changes = { name, clientId, deploymentIds, rootDeploymentId };
  if (apiKeyId) {
    // A first key may be entered before `show` has told its redirect URI and scopes.
    const fault = await setApiKey(
      config,
      { ...school, clientId },
      { clientId: apiKeyId, secret: await askSecret() },
      null,
      { mayBeUnfinished: !school.apiKey },
    );
    if (fault) console.error(`Teachers cannot connect yet. ${fault}`);
  }
  await updateSchool(school.id, changes);
}

function printKeys(config: Config, school: School): void {
  const { id, name, clientId, rootDeploymentId, apiKey, switches } = school;
  const state = (keyId: string | null | undefined, option: string): string =>
    keyId ?? `missing: make the key, then run \`kith platform set ${id} ${option} ID\``;
  console.log(`${printable(name)} is school ${id}.

LTI key         ${state(clientId, '--client-id')}
  JSON URL      ${toolConfigUrl(config, id)}
  Redirect URI  ${launchUrl(config)}
  Admin page    ${rootDeploymentId ?? "off: Kith in the root account's navigation gives the command"}

API key         ${state(apiKey?.clientId, '--api-key-id')}
  Options       Enforce Scopes, Allow Include Parameters
  Redirect URI  ${oauthRedirectUri(config)}
  Scopes        ${scopesFor(switches).join(`\n${' '.repeat(16)}`)}`);
}

export function show(schoolId: string): Promise<void> {
  return withSchool(schoolId, (config, school) => {
    printKeys(config, school);
    return Promise.resolve();
  });
}

export function add(canvasUrl: string, options: SchoolOptions): Promise<void> {
  return withDatabase(async (config) => {
    const { name, selfHosted, issuer } = options;
    const known = await schoolAt(canvasUrl);
    if (known && (options.clientId ?? known.clientId) === known.clientId) {
      throw new UserError(
        `${known.canvasUrl} is school ${known.id} already. See \`kith platform show ${known.id}\`.`,
      );
    }
    const school = await addSchool(config, { canvasUrl, name, selfHosted, issuer });
    try {
      await apply(config, school, options);
    } catch (error) {
      await deleteSchool(school.id);
      throw error;
    }
    printKeys(config, (await findSchool(school.id)) ?? school);
  });
}

export function change(schoolId: string, options: SchoolOptions): Promise<void> {
  return withSchool(schoolId, async (config, school) => {
    if (Object.keys(options).length === 0) {
      throw new UserError('Nothing to change. See `kith platform set --help`.');
    }
    await apply(config, school, options);
    console.log('Saved. `kith doctor` checks it.');
  });
}

export function printInvitation(canvasUrl: string): Promise<void> {
  return withDatabase(async (config) => {
    console.log(await invite(config, canvasUrl));
    console.error("Send this link to the school's Canvas admin. It works once, within a week.");
    const known = await schoolAt(canvasUrl);
    if (known) {
      console.error(
        `That Canvas is school ${known.id} already. The link replaces its LTI key, and keeps its courses and API key.`,
      );
    }
  });
}

export function list(): Promise<void> {
  return withDatabase(async () => {
    const rows = (await listSchools()).map((school) => [
      school.id,
      school.name,
      school.canvasUrl,
      school.clientId,
      school.apiKey?.clientId ?? null,
      school.deploymentIds.join(',') || 'any',
    ]);
    if (rows.length === 0) console.log('No school yet. Start with `kith platform invite`.');
    else printTable(['Id', 'School', 'Canvas', 'LTI key', 'API key', 'Deployments'], rows);
  });
}

export function remove(schoolId: string, confirmed: boolean): Promise<void> {
  return withSchool(schoolId, async (config, { id, name }) => {
    const what = `${printable(name)} and its courses (${(await listCourses(id)).length})`;
    if (!confirmed) throw new UserError(`This would erase ${what} for good. Add --yes to do it.`);
    await eraseSchool(config, id);
    console.log(`Erased ${what}. Its two developer keys can now be deleted in Canvas.`);
  });
}

export function revoke(schoolId: string, typedId: string): Promise<void> {
  const userId = idFromTyped(typedId);
  return withSchool(schoolId, async (config, { id }) => {
    if (!(await hasGrant(id, userId)))
      throw new UserError(`Kith holds no token of user ${userId}.`);
    await revokeGrant(config, id, userId);
    console.log('Revoked. Courses that used it will ask for a reconnect at their next sync.');
  });
}

export function rotate(): Promise<void> {
  return withDatabase(async (config) => {
    if (config.secrets.length === 1) {
      throw new UserError(
        'KITH_OLD_SECRET is not set. Set it to the outgoing secret and KITH_SECRET to the new one, and restart Kith first.',
      );
    }
    const { schools, grants } = await rotateKey(config);
    console.log(
      `Encrypted again: schools ${schools}, tokens ${grants}. Unset KITH_OLD_SECRET now.`,
    );
  });
}
