import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { tokensOf } from '../../server/analysis/text/tokens.ts';
import {
  clipText,
  mathsText,
  mediaText,
  partsOf,
  readable,
} from '../../server/course/text-parts.ts';

const TEXT = String.raw`Is \(\frac{mass}{2} \le \sqrt{x+1}\) halved? [picture: my working] [video]`;

test('a text is split into words, maths and media', () => {
  expect(partsOf(TEXT)).toEqual([
    { kind: 'words', text: 'Is ' },
    { kind: 'maths', tex: String.raw`\frac{mass}{2} \le \sqrt{x+1}` },
    { kind: 'words', text: ' halved? ' },
    { kind: 'picture', description: 'my working' },
    { kind: 'words', text: ' ' },
    { kind: 'video', description: '' },
  ]);
});

test('only its words say what it is about, and staff read its maths on a line', () => {
  expect(tokensOf(TEXT)).toEqual(['is', 'halved']);
  expect(readable(TEXT)).toBe('Is mass/2 ≤ √(x+1) halved? [picture: my working] [video]');
});

test('any formula or description makes one part, which no clipping cuts', () => {
  const content = fc.string({ unit: fc.constantFrom(...'\\()[]: \nab'), size: 'medium' });
  const property = fc.property(content, content, fc.nat(150), (tex, description, length) => {
    const pieces = [mathsText(`x${tex}x`), mediaText('picture', description)];
    expect(partsOf(pieces.join('')).map(({ kind }) => kind)).toEqual(['maths', 'picture']);
    expect(['', pieces[0], pieces.join('')]).toContain(clipText(pieces.join(''), length));
  });
  fc.assert(property, { seed: 1 });
});
