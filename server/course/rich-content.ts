// What Canvas's editor holds beside words, in the forms of `text-parts.ts`.
import type { DomNode, FormatCallback } from 'html-to-text';
import { mathsText, mediaText } from './text-parts.ts';

type Attributes = Partial<Record<string, string>>;

const attributesOf = (element: DomNode): Attributes => (element.attribs ?? {}) as Attributes;

const inline =
  (textOf: (element: DomNode, attributes: Attributes) => string): FormatCallback =>
  (element, _walk, builder) => {
    builder.addInline(textOf(element, attributesOf(element)));
  };

/** The editor fills in a picture's description with its file's name. */
const FILE_NAME = /\.(png|jpe?g|gif|webp|heic|svg|bmp|tiff?)$|^(image|uploaded image)$/i;
const VIDEO_HOST = /youtu\.?be|vimeo|kaltura|panopto|instructuremedia|arc_media|media_(obj|att)/;

function pictureText(_element: DomNode, attributes: Attributes): string {
  const { alt = '', role, class: classes = '', 'data-equation-content': tex } = attributes;
  if (tex !== undefined || classes.includes('equation_image'))
    return mathsText(tex ?? alt.replace(/^LaTeX: /, ''));
  return role === 'presentation' ? '' : mediaText('picture', FILE_NAME.test(alt) ? '' : alt);
}

function recordingText({ name }: DomNode, attributes: Attributes): string {
  const { src = '', class: classes = '' } = attributes;
  const type = attributes['data-media-type'] ?? attributes['data-media_comment_type'];
  if (name === 'audio' || type?.startsWith('audio') || classes.includes('audio_comment'))
    return mediaText('audio');
  const isVideo = name !== 'iframe' || type !== undefined || VIDEO_HOST.test(src);
  return mediaText(isVideo ? 'video' : 'embedded content');
}

/** Breadth first, since a tree may be too deep to recurse into. */
function nodesIn(element: DomNode): DomNode[] {
  const nodes = [element];
  for (const node of nodes)
    if (node.type === 'tag') for (const child of node.children) nodes.push(child);
  return nodes;
}

const textIn = (element: DomNode): string =>
  nodesIn(element)
    .map(({ type, data }) => (type === 'text' ? data : ''))
    .join('');

/** Pasted MathML mostly carries its TeX. */
const mathml: FormatCallback = (element, walk, builder) => {
  const source = nodesIn(element).find(
    (node) => attributesOf(node).encoding === 'application/x-tex',
  );
  if (source) builder.addInline(mathsText(textIn(source)));
  else walk(element.children, builder);
};

const PLAIN = '0123456789+-−=()n';
const ORDINAL = /^(st|nd|rd|th|er|re|e|[ao®™]|\s*)$/;

/** Raised or lowered text: in Unicode's own characters where it has them all, and else as maths. */
function script(sign: '^' | '_', shifted: string): FormatCallback {
  return (element, walk, builder) => {
    const text = textIn(element);
    const places = Array.from(text.trim(), (character) => PLAIN.indexOf(character));
    if (text.length > 20 || (sign === '^' && ORDINAL.test(text)) || places.length === 0) {
      walk(element.children, builder);
    } else if (places.includes(-1)) {
      builder.addInline(mathsText(`${sign}{${text.replace(/[\\{}$&#%^_~]/g, ' ')}}`));
    } else {
      builder.addInline(text.replace(/\S/g, (each) => shifted.charAt(PLAIN.indexOf(each))));
    }
  };
}

export const RICH_FORMATTERS: Record<string, FormatCallback> = {
  picture: inline(pictureText),
  recording: inline(recordingText),
  mathml,
  raised: script('^', '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ'),
  lowered: script('_', '₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙ'),
};

export const RICH_SELECTORS = [
  { selector: 'img', format: 'picture' },
  { selector: 'math', format: 'mathml' },
  { selector: 'sup', format: 'raised' },
  { selector: 'sub', format: 'lowered' },
  // Canvas repeats each equation as MathML, for screen readers.
  { selector: '.hidden-readable', format: 'skip' },
  ...['iframe', 'video', 'audio', 'a.instructure_inline_media_comment'].map((selector) => ({
    selector,
    format: 'recording',
  })),
];
