import { Command } from 'commander';

export const doctorCommand = new Command('doctor')
  .description('check the settings, database, address and each school, and name the fixes')
  .action(async () => (await import('./doctor-work.ts')).examine());
