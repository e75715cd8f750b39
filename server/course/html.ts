import { compile } from 'html-to-text';
import type { FormatCallback } from 'html-to-text';
import type { Id } from './record.ts';
import { clipText } from './text-parts.ts';
import { RICH_FORMATTERS, RICH_SELECTORS } from './rich-content.ts';

const LONGEST_HTML = 200_000;
const LONGEST_TEXT = 20_000;
/** The converter recurses, so markup nested deeper than this is left out. */
const DEEPEST_MARKUP = 200;

/** Quoted words, and mentions within them, are someone else's. */
const SKIPPED = ['blockquote', 'script', 'style', 'hr', '.screenreader-only'];
const PLAIN_BLOCKS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'tr', 'td', 'th', 'ul', 'ol', 'li'];

const mention: FormatCallback = (element, walk, builder) => {
  const { metadata: mentionIds } = builder as unknown as { metadata: Set<Id> };
  mentionIds.add((element.attribs as { 'data-mention': Id })['data-mention']);
  walk(element.children, builder);
};

const convert: (html: string, mentionIds: Set<Id>) => string = compile({
  wordwrap: false,
  limits: { maxDepth: DEEPEST_MARKUP },
  formatters: { mention, ...RICH_FORMATTERS },
  selectors: [
    { selector: 'a', format: 'inline' },
    { selector: '[data-mention]', format: 'mention' },
    ...RICH_SELECTORS,
    ...SKIPPED.map((selector) => ({ selector, format: 'skip' })),
    ...PLAIN_BLOCKS.map((selector) => ({
      selector,
      format: 'block',
      options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
    })),
  ],
});

/** What someone wrote in Canvas's rich editor, as plain text, and whom they mentioned. */
export function fromHtml(html: string): { text: string; mentionIds: Id[] } {
  const mentionIds = new Set<Id>();
  const text = convert(html.slice(0, LONGEST_HTML), mentionIds).replaceAll('\u00a0', ' ');
  return {
    text: clipText(text.replace(/\n\s*\n/g, '\n\n').trim(), LONGEST_TEXT),
    mentionIds: [...mentionIds].filter((each) => /^\d+$/.test(each)),
  };
}
