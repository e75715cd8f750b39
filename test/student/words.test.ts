import { expect, test } from '@jest/globals';
import { IntlMessageFormat } from 'intl-messageformat';
import { richText } from '../../server/pages/student/rich-text.ts';
import { CATALOGUES, ENGLISH, languageFor } from '../../server/system/languages.ts';

const namesIn = (message) =>
  new Set(
    [
      ...JSON.stringify(new IntlMessageFormat(message, 'en').getAst()).matchAll(
        /"type":[1-6],"value":"(\w+)"/g,
      ),
    ].map(([, name]) => name),
  );

test.each(['es', 'fr'])(
  '%s has every message, with its values, and says that a model translated it',
  (tag) => {
    const [english, own] = [CATALOGUES.get('en'), CATALOGUES.get(tag)];
    expect(Object.keys(own).sort()).toEqual(Object.keys(english).sort());
    expect(own.about).toMatch(/model-translated/i);
    for (const [key, message] of Object.entries(english))
      expect([key, [...namesIn(own[key])]]).toEqual([
        key,
        expect.arrayContaining([...namesIn(message)]),
      ]);
  },
);

test.each([
  ['fr-CA', 'fr', 'fr-CA'],
  ['es-419', 'es', 'es-419'],
  ['en-GB-x-ukhe', 'en', 'en-GB'],
  ['da-x-k12', 'en', 'en'],
  ['!', 'en', 'en'],
  [null, 'en', 'en'],
])('Canvas’s %s is read as %s', (given, tag, locale) => {
  expect(languageFor(given)).toMatchObject({ tag, locale });
});

test.each([
  '\\text{<script>alert(1)</script>}',
  '\\href{javascript:alert(1)}{x}',
  '\\color{red" onclick="x}{y}',
  '\\def\\a{\\a\\a}\\a',
  '\\label{live}\\ref{live}\\color{red}x',
  '\\frac{',
])('the formula %s makes no script, link, style or id', (tex) => {
  const [part] = richText(`\\(${tex}\\)`, ENGLISH);
  expect(part.mathml ?? part.kind).toMatch(/^<math|^words$/);
  expect(part.mathml ?? '').not.toMatch(/<script| (href|style|id|onclick)="/);
});
