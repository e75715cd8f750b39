import type { Session } from '../../store/sessions.ts';
import { ENGLISH, languageFor } from '../../system/languages.ts';
import type { Language } from '../../system/languages.ts';

/** Only the students' pages are translated. */
export function languageOf({ audience, locale }: Session): Language {
  return audience === 'student' ? languageFor(locale) : ENGLISH;
}
