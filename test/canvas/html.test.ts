import { expect, test } from '@jest/globals';
import ejs from 'ejs';
import fc from 'fast-check';
import { fromHtml } from '../../server/course/html.ts';

const mention = (id: string) =>
  `<span class="mceNonEditable mention" data-mention="${id}">@Ada</span>`;

const equation = (tex: string) =>
  `<img class="equation_image" alt="LaTeX: ${tex}" data-equation-content="${tex}">` +
  '<span class="hidden-readable"><math><mi>again</mi></math></span>';

test.each([
  ['<p>One<br>two</p><p>&nbsp;</p><p>three&nbsp;&amp; four</p>', 'One\ntwo\n\nthree & four', []],
  ['<link rel="stylesheet" href="a.css"><h2>Plan</h2><script>track()</script>', 'Plan', []],
  ['<ul><li>a</li><li>b</li></ul><table><tr><td>c</td><td>d</td></tr></table>', 'a\nb\nc\nd', []],
  [
    '<p>See <a href="https://example.edu/?verifier=1">this</a><img src="a.png" alt="a.png"></p>',
    'See this[picture]',
    [],
  ],
  [
    `<p>${mention('21070000000000565')} and ${mention('21070000000000565')}</p>`,
    '@Ada and @Ada',
    ['21070000000000565'],
  ],
  [`<blockquote>${mention('7')} said so</blockquote><p>I agree</p>`, 'I agree', []],
  ['<p>Write data-mention="7" in the tag</p>', 'Write data-mention="7" in the tag', []],
  [mention('everyone'), '@Ada', []],
  [
    `<p>I got ${equation('\\frac{1}{2}')} but the key says ${equation('x &lt; 1')}.</p>`,
    'I got \\(\\frac{1}{2}\\) but the key says \\(x < 1\\).',
    [],
  ],
  ['10<sup>3</sup>, 10<sup>-2</sup>, CO<sub>2</sub>, 1<sup>st</sup>', '10³, 10⁻², CO₂, 1st', []],
  ['e<sup>ix</sup>', 'e\\(^{ix}\\)', []],
  [
    '<math><mi>y</mi><annotation encoding="application/x-tex">y^2</annotation></math>',
    '\\(y^2\\)',
    [],
  ],
  [
    '<img src="1" alt="A [hot] roof"><img src="2" role="presentation">',
    '[picture: A hot roof]',
    [],
  ],
  [
    '<p><iframe data-media-type="video" title="Video player for a.mp4"></iframe></p>',
    '[video]',
    [],
  ],
  [
    '<a class="instructure_inline_media_comment audio_comment">this is a media comment</a>',
    '[audio]',
    [],
  ],
  ['<iframe src="https://example.edu/slides"></iframe>', '[embedded content]', []],
])('%s', (html, text, mentionIds) => {
  expect(fromHtml(html)).toEqual({ text, mentionIds });
});

test('markup nested 10,000 deep does not overflow the stack', () => {
  expect(fromHtml(`<p>Start</p>${'<div>'.repeat(10_000)}deep`).text).toMatch(/^Start/);
});

test('escaped words in any script come back as they were typed', () => {
  const word = fc
    .string({ unit: 'grapheme', minLength: 1 })
    .filter((each) => !/[\s\u200b]/.test(each));
  const property = fc.property(fc.array(word), (words) => {
    expect(fromHtml(`<p>${ejs.escapeXML(words.join(' '))}</p>`).text).toBe(words.join(' '));
  });
  fc.assert(property, { seed: 1 });
});
