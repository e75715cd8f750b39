import { execFileSync } from 'node:child_process';
import { chmod, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findCompilers } from './compilers.js';

const KERNELS = 'server/analysis/kernels';
const OPTIONS = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort='];
// Warning 112 is about vectors passed to JavaScript, but fires for any shared helper.
OPTIONS.push('--disableWarning', '112');

/** Each kernel becomes a module that holds its bytes, so that the analysis loads it without I/O. */
async function buildKernels(compilers) {
  const asc = await import(pathToFileURL(join(compilers, 'assemblyscript/dist/asc.js')));
  await mkdir(KERNELS, { recursive: true });
  for (const file of (await readdir('kernels')).filter((name) => name.endsWith('.ts'))) {
    let base64 = '';
    const { error } = await asc.main([`kernels/${file}`, '--outFile', 'kernel.wasm', ...OPTIONS], {
      stderr: process.stderr,
      writeFile: (_name, bytes) => {
        base64 = Buffer.from(bytes).toString('base64');
      },
    });
    if (error) throw error;
    await writeFile(
      `${KERNELS}/${basename(file, '.ts')}.generated.ts`,
      `export const wasm: Uint8Array<ArrayBuffer> = Buffer.from('${base64}', 'base64');\n`,
    );
  }
}

async function buildServer(compilers) {
  // An earlier version's files would stay, and be packed.
  await rm('dist', { recursive: true, force: true });
  const tsc = join(compilers, 'typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { stdio: ['ignore', 2, 2] });
  // `npm link` points at this file.
  await chmod('dist/cli/main.js', 0o755);
}

const compilers = findCompilers();
await buildKernels(compilers);
await buildServer(compilers);
