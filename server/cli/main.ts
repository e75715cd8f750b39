#!/usr/bin/env node
import { Command } from 'commander';
import { analyzeCommand } from './analyze.ts';
import { demoCommand } from './demo.ts';
import { doctorCommand } from './doctor.ts';
import { embedCommand } from './embed.ts';
import { evaluateCommand } from './evaluate.ts';
import { exportCommand } from './export.ts';
import { goalsCommand } from './goals.ts';
import { pathsCommand } from './paths.ts';
import { platformCommand } from './platform.ts';
import { migrateCommand, recordsCommand } from './records.ts';
import { reportCommand } from './report.ts';
import { runCommand } from './run.ts';
import { serveCommand } from './serve.ts';

const kith = new Command('kith').description(
  'Finds isolated students in a Canvas course, and discussions for them to join.',
);
for (const command of [
  analyzeCommand,
  evaluateCommand,
  embedCommand,
  goalsCommand,
  pathsCommand,
  reportCommand,
  exportCommand,
  demoCommand,
  serveCommand,
  platformCommand,
  doctorCommand,
  recordsCommand,
  migrateCommand,
])
  kith.addCommand(command);

await runCommand(kith);
