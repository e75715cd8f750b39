// A post's text is plain, but for maths as `\(TeX\)` and media as `[picture: what it shows]`.

export const MEDIA_KINDS = ['picture', 'video', 'audio', 'embedded content'] as const;
export type MediaKind = (typeof MEDIA_KINDS)[number];

export type TextPart =
  | { kind: 'words'; text: string }
  | { kind: 'maths'; tex: string }
  /** `description` is the writer's own, and often empty. */
  | { kind: MediaKind; description: string };

const LONGEST_TEX = 2000;
const LONGEST_DESCRIPTION = 120;

const NOT_WORDS = new RegExp(
  String.raw`\\\(((?:(?!\\\()[^]){1,${LONGEST_TEX}}?)\\\)` +
    String.raw`|\[(${MEDIA_KINDS.join('|')})(?:: ([^\]\n]{1,${LONGEST_DESCRIPTION}}))?\]`,
  'g',
);

export function mathsText(tex: string): string {
  // A line break before a bracket would pass for a delimiter.
  const inner = tex.replace(/\s+/g, ' ').replace(/\\([()])/g, '\\ $1');
  return inner.trim() === '' ? '' : `\\(${inner.trim().slice(0, LONGEST_TEX)}\\)`;
}

export function mediaText(kind: MediaKind, description = ''): string {
  const line = description.replace(/[\s[\]]+/g, ' ').trim();
  return line === '' ? `[${kind}]` : `[${kind}: ${cutAt(line, LONGEST_DESCRIPTION)}]`;
}

export function partsOf(text: string): TextPart[] {
  const parts: TextPart[] = [];
  let end = 0;
  for (const { 0: whole, 1: tex, 2: kind, 3: description = '', index } of text.matchAll(
    NOT_WORDS,
  )) {
    if (index > end) parts.push({ kind: 'words', text: text.slice(end, index) });
    parts.push(tex ? { kind: 'maths', tex } : { kind: kind as MediaKind, description });
    end = index + whole.length;
  }
  return end < text.length ? [...parts, { kind: 'words', text: text.slice(end) }] : parts;
}

/** With a space in place of maths and media. */
export function wordsIn(text: string): string {
  return text.replace(NOT_WORDS, ' ');
}

/** The first `length` characters, or fewer so as to end inside no formula, name of media or character. */
export function clipText(text: string, length: number): string {
  if (text.length <= length) return text;
  for (const { 0: whole, index } of text.slice(0, length + LONGEST_TEX + 4).matchAll(NOT_WORDS)) {
    if (index < length && length < index + whole.length) return text.slice(0, index);
  }
  return cutAt(text, length);
}

function cutAt(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
}

/** For a page or a message that typesets nothing. */
export function readable(text: string): string {
  return text.replace(NOT_WORDS, (whole, tex?: string) => (tex ? linear(tex) : whole));
}

const SYMBOLS = new Map(
  (
    'alpha α beta β gamma γ delta δ epsilon ε theta θ lambda λ mu μ pi π rho ρ sigma σ tau τ phi φ ' +
    'psi ψ omega ω Delta Δ Sigma Σ Omega Ω cdot · times × div ÷ pm ± le ≤ leq ≤ ge ≥ geq ≥ ne ≠ ' +
    'neq ≠ approx ≈ infty ∞ to → rightarrow → sum ∑ int ∫ partial ∂ sqrt √ in ∈'
  )
    .match(/\S+ \S+/g)!
    .map((pair) => pair.split(' ') as [string, string]),
);

/** The commonest TeX as one would type it on a line. The rest stays as it is. */
function linear(tex: string): string {
  const term = (part: string): string => (/^[\w.]+$|^\\\w+$/.test(part) ? part : `(${part})`);
  return tex
    .replace(/\\(?:left|right)\b|\\displaystyle\b/g, '')
    .replace(/\\[,;: ]/g, ' ')
    .replace(/\\(?:text|mathrm)\{([^{}]*)\}/g, '$1')
    .replace(/(\^|_|\\sqrt)\{([^{}]*)\}/g, (_, sign: string, part: string) => sign + term(part))
    .replace(
      /\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}/g,
      (_, above: string, below: string) => `${term(above)}/${term(below)}`,
    )
    .replace(/\\(sqrt|[a-z]+)/gi, (whole, name: string) => SYMBOLS.get(name) ?? whole);
}
