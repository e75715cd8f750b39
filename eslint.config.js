import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const adapters = ['canvas', 'files', 'lti', 'store'];
const belowActions = [...adapters, 'analysis', 'system', 'course'];

/** The folders of `server/` that each one may import. */
const layers = {
  course: [],
  analysis: ['course'],
  system: ['course'],
  store: ['canvas', 'analysis', 'system', 'course'],
  files: ['system', 'course'],
  canvas: ['system', 'course'],
  lti: ['store', 'system', 'course'],
  actions: belowActions,
  jobs: ['actions', ...belowActions],
  pages: ['jobs', 'actions', ...belowActions],
  demo: ['files', 'system', 'course'],
  cli: ['demo', 'pages', 'jobs', 'actions', ...belowActions],
};

const layerRules = Object.entries(layers).map(([layer, allowed]) => {
  const forbidden = Object.keys(layers).filter((name) => ![layer, ...allowed].includes(name));
  const zones = forbidden.map((name) => ({ target: `server/${layer}`, from: `server/${name}` }));
  return {
    files: [`server/${layer}/**`],
    rules: zones.length > 0 ? { 'import-x/no-restricted-paths': ['error', { zones }] } : {},
  };
});

const forbidImports = (group, message) => ({
  'no-restricted-imports': ['error', { patterns: [{ group, message }] }],
});

export default defineConfig(
  { ignores: ['dist', '.cache', 'coverage', '**/*.generated.ts'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['views/**/*.js', 'server/demo/**/*.js'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['test/**/*.ts', 'kernels/**/*.ts'],
    extends: [tseslint.configs.recommended],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    files: ['{server,bench,scripts,training}/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: './tsconfig.source.json' } },
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/resolver-next': [createNodeResolver()],
    },
    rules: {
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  layerRules,
  {
    files: ['server/**/*.ts'],
    ignores: ['server/lti/**'],
    rules: forbidImports(['ltijs'], 'Only server/lti knows ltijs.'),
  },
  {
    files: ['server/{course,analysis}/**/*.ts'],
    rules: {
      ...forbidImports(
        ['node:*', 'ltijs', 'mongoose', 'express', 'undici'],
        'This layer does no I/O.',
      ),
      'no-restricted-properties': [
        'error',
        { object: 'Math', property: 'random', message: 'Use a seeded generator.' },
        { object: 'Date', property: 'now', message: 'Use the as-of time.' },
      ],
    },
  },
  {
    // Numeric loops index typed arrays within bounds that the compiler cannot see.
    files: ['server/{analysis,course,files}/**/*.ts', '{bench,training}/**/*.ts'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
);
