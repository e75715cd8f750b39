// Each file of `locales/` is one language's catalogue of ICU messages. English fills any gaps.
import { readdirSync, readFileSync } from 'node:fs';
import { IntlMessageFormat } from 'intl-messageformat';
import { memo } from '../course/memo.ts';

type Catalogue = Partial<Record<string, string>>;

export type MessageValues = Record<string, string | number>;

export interface Language {
  /** The catalogue's name, such as `es`. */
  tag: string;
  /** For dates and numbers: the reader's own variety of it, such as `es-MX`. */
  locale: string;
  /** Plain text. */
  say: (key: string, values?: MessageValues) => string;
}

const FOLDER = new URL('../../locales/', import.meta.url);

export const CATALOGUES: ReadonlyMap<string, Catalogue> = new Map(
  readdirSync(FOLDER)
    .filter((name) => name.endsWith('.json'))
    .map((name) => [
      name.slice(0, -'.json'.length),
      JSON.parse(readFileSync(new URL(name, FOLDER), 'utf8')) as Catalogue,
    ]),
);

const languageOf = memo((catalogues: typeof CATALOGUES, tag: string, locale: string): Language => {
  const formats = new Map<string, IntlMessageFormat>();
  const say: Language['say'] = (key, values) => {
    let format = formats.get(key);
    if (!format) {
      const message = catalogues.get(tag)?.[key] ?? catalogues.get('en')?.[key];
      if (message === undefined) throw new Error(`No catalogue has the message ${key}.`);
      formats.set(key, (format = new IntlMessageFormat(message, locale)));
    }
    return String(format.format(values));
  };
  return { tag, locale, say };
});

export const ENGLISH = languageOf(CATALOGUES, 'en', 'en');

/** The nearest to one of Canvas's language tags, such as `fr-CA` or `en-GB-x-ukhe`. */
export function languageFor(canvasTag: string | null): Language {
  const [, language = '', variety = ''] =
    /^([a-z]{2,3})(-(?:[a-z]{4}|[a-z]{2}|\d{3})\b)?/i.exec(canvasTag ?? '') ?? [];
  if (language === '') return ENGLISH;
  const locale = new Intl.Locale(language + variety);
  const tag = [locale.baseName, locale.language].find((each) => CATALOGUES.has(each));
  return tag ? languageOf(CATALOGUES, tag, locale.baseName) : ENGLISH;
}
