import type { Reason } from '../../analysis/suggestions/cards/reasons.ts';
import { ENGLISH } from '../../system/languages.ts';

export function reasonInWords({ kind, values }: Reason, language = ENGLISH): string {
  return language.say(`reason.${kind}`, values);
}
