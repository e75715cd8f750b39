import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import asc from 'assemblyscript/asc';

// Each kernel becomes a module that holds its bytes, so that the analysis loads it without I/O.
const OUTPUT = 'server/analysis/kernels';
const OPTIONS = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--use', 'abort='];

await mkdir(OUTPUT, { recursive: true });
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
    `${OUTPUT}/${basename(file, '.ts')}.generated.ts`,
    `export const wasm: Uint8Array<ArrayBuffer> = Buffer.from('${base64}', 'base64');\n`,
  );
}
