import { Command } from 'commander';
import type { SchoolOptions } from './platform-work.ts';

const work = (): Promise<typeof import('./platform-work.ts')> => import('./platform-work.ts');

export const platformCommand = new Command('platform').description('register and manage schools');

function subcommand(usage: string, description: string): Command {
  return platformCommand.command(usage).description(description);
}

function takesKeys(command: Command): Command {
  return command
    .option('--name <name>', 'what to call the school')
    .option('--client-id <id>', "the LTI key's client id")
    .option('--api-key-id <id>', "the API key's id; its secret is asked for, or read from a pipe")
    .option('--deployments <ids>', 'accept only these installs (comma-separated), or "any"')
    .option('--root-deployment <id>', "the root account's install, which opens the admin page");
}

subcommand('invite <canvas-url>', "print a one-time link for that Canvas's admin").action(
  async (canvasUrl: string) => (await work()).printInvitation(canvasUrl),
);

takesKeys(subcommand('add <canvas-url>', 'register a school by hand'))
  .option('--self-hosted', 'Canvas signs launches on its own host, not on sso.canvaslms.com')
  .option('--issuer <url>', "only if Canvas's lti_iss setting has been changed")
  .action(async (canvasUrl: string, options: SchoolOptions) =>
    (await work()).add(canvasUrl, options),
  );

takesKeys(subcommand('set <school>', "change a school's name, keys or accepted installs")).action(
  async (school: string, options: SchoolOptions) => (await work()).change(school, options),
);

subcommand('show <school>', "print what a school's two developer keys must hold").action(
  async (school: string) => (await work()).show(school),
);

subcommand('list', 'list the registered schools').action(async () => (await work()).list());

subcommand('remove <school>', "revoke a school's tokens, and erase it with all its courses")
  .option('--yes', 'do it; without this, only say what would be erased')
  .action(async (school: string, { yes }: { yes?: true }) =>
    (await work()).remove(school, yes ?? false),
  );

subcommand('revoke <school> <canvas-user-id>', "revoke one staff member's Canvas token").action(
  async (school: string, userId: string) => (await work()).revoke(school, userId),
);

subcommand(
  'rotate-key',
  'encrypt every key and token again, from KITH_OLD_SECRET to KITH_SECRET',
).action(async () => (await work()).rotate());
