// Each benchmark gets a process of its own, so that none inherits another's memory or warm code.
import { UserError } from '../../server/system/user-error.ts';
import type { Figure } from '../figures.ts';

const [name, section] = process.argv[2]!.split(':');
const { run } = (await import(`../${name!}.ts`)) as {
  run: (section?: string) => Promise<Figure[]>;
};
try {
  process.send!(await run(section), () => process.exit(0));
} catch (error) {
  console.error(error instanceof UserError ? error.message : error);
  process.exit(1);
}
