import { setFlagsFromString } from 'node:v8';
import { Command, Option } from 'commander';
import { untilSignal } from './signals.ts';

export const serveCommand = new Command('serve')
  .description('run Kith, with its settings from the environment')
  .addHelpText(
    'after',
    '\nIt needs KITH_URL, MONGODB_URI and KITH_SECRET. docs/server.md lists every setting.',
  )
  .addOption(
    new Option('--only <role>', 'serve pages, or run jobs, but not both').choices([
      'web',
      'worker',
    ]),
  )
  .action(async ({ only }: { only?: 'web' | 'worker' }) => {
    const { readConfig } = await import('../system/config.ts');
    const config = readConfig(process.env);
    const [{ startKith }, { log }, { collectDefaultMetrics }] = await Promise.all([
      import('./start.ts'),
      import('../system/log.ts'),
      import('prom-client'),
    ]);
    collectDefaultMetrics();
    // Left to itself, V8 lets the heap grow to several times what the cached courses need.
    setFlagsFromString('--heap-growing-percent=25');
    const roles = { web: only !== 'worker', worker: only !== 'web' };
    const kith = await startKith(config, roles);
    const interrupted = untilSignal('SIGTERM', 'SIGINT');
    log.info({ ...roles, url: config.url }, 'started');

    await interrupted;
    log.info('stopping');
    await kith.close();
    // Agenda leaves a timer behind each job that it has run.
    process.exit();
  });
