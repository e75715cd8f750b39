import type { Id } from '../course/record.ts';
import type { Layout } from './layouts.ts';

export interface MarkedText {
  text: string;
  markup: Layout['markup'];
  mentionIds: Id[];
}

const TAG =
  '(?:p|div|span|h[1-6]|[uo]l|blockquote|pre|table|a|img|iframe|video|link|meta|br|b|i|u|em|strong|html|body)';
/** An editor wraps all that was typed. Someone who writes about a tag puts it in a sentence. */
const WRAPPED = new RegExp(`^<${TAG}(?:\\s[^<>]*)?/?>`, 'i');
const ENDS_IN_TAG = /<(?:\/\w+|(?:img|br|link)\b[^<>]*)>$/i;
const LAID_OUT = /^<(?:p|div)[\s>][^]*<\/(?:p|div)>|<\/p>\s*<p[\s>]|[\p{L}\p{N}.!?,]<br ?\/?>/iu;

/** It could be either, so it goes with the rest of its file. */
const DOUBTFUL = /<(?:a|img|span) \w+="|&(?:[a-z]+|#\d+);/i;

/** `usual` is what the exporter writes. */
export function markupOf(text: string, usual?: Layout['markup']): Layout['markup'] {
  if (text.includes('<')) {
    const isHtml = (WRAPPED.test(text) && ENDS_IN_TAG.test(text)) || LAID_OUT.test(text);
    if (isHtml || usual === 'html') return 'html';
  }
  return usual && text.includes('&') ? 'entities' : undefined;
}

/** Turns each marked text into plain text. Most files have none, and never load the converter. */
export async function readMarkup(all: MarkedText[]): Promise<void> {
  const marked = all.filter(({ markup }) => markup);
  if (marked.length === 0) return;
  if (marked.filter(({ markup }) => markup === 'html').length > all.length / 2) {
    for (const each of all.filter(({ markup, text }) => !markup && DOUBTFUL.test(text))) {
      each.markup = 'html';
      marked.push(each);
    }
  }
  const { fromHtml } = await import('../course/html.ts');
  for (const each of marked) {
    const { text, mentionIds } = fromHtml(
      each.markup === 'html'
        ? each.text
        : each.text.replaceAll('<', '&lt;').replaceAll('\n', '<br>'),
    );
    each.text = text;
    each.mentionIds = [...each.mentionIds, ...mentionIds];
  }
}
