// Each benchmark gets a process of its own, so that none inherits another's memory or warm code.
import type { Figure } from '../figures.ts';

const { run } = (await import(`../${process.argv[2]!}.ts`)) as { run: () => Promise<Figure[]> };
process.send!(await run(), () => process.exit(0));
