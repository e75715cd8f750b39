// Jest keeps a value that is set, and in production Kith refuses the tests' http:// addresses.
process.env.NODE_ENV = 'test';

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '^.+\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript' },
          experimental: { keepImportAttributes: true },
        },
      },
    ],
  },
  testEnvironment: '<rootDir>/test/support/environment.js',
  moduleNameMapper: { '^tinypool$': '<rootDir>/test/support/kept-pool.ts' },
  globalSetup: '<rootDir>/test/support/global-setup.js',
  globalTeardown: '<rootDir>/test/support/global-teardown.js',
  // Each file's tests run in a new order every time. `--seed=N` repeats the one that was printed.
  randomize: true,
  showSeed: true,
  testTimeout: 120_000,
  // On two cores too: tests spend much of their time waiting for jobs and browsers.
  maxWorkers: 3,
  testSequencer: '<rootDir>/test/support/sequencer.js',
  // A worker keeps every module of every file that it has run.
  workerIdleMemoryLimit: '1500MB',
  // Agenda leaves a timer behind each job that it has run.
  forceExit: true,
};
