import { Option } from 'commander';
import type { Weights } from '../analysis/weights.ts';
import { UserError } from '../system/user-error.ts';

export function weightsOption(): Option {
  return new Option('--weights <file>', 'start from these weights instead of the shipped ones');
}

export async function readWeights(path: string | undefined): Promise<Weights> {
  if (path === undefined) return (await import('../analysis/weights.ts')).SHIPPED_WEIGHTS;
  const { weightsSchema } = await import('../analysis/weights-schema.ts');
  const { readText } = await import('../files/text.ts');
  const refusal = (cause: string): UserError =>
    new UserError(`${path} is not a weights file (${cause}). Make one with npm run weights.`);
  const text = await readText(path);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw refusal('it is not JSON');
  }
  const { data, error } = weightsSchema.safeParse(json);
  if (data) return data;
  const [issue] = error.issues;
  throw refusal(`${issue?.path.join('.') || 'top level'}: ${issue?.message ?? 'invalid'}`);
}
