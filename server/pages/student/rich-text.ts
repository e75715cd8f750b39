import { LRUCache } from 'lru-cache';
import temml from 'temml';
import { partsOf, readable, mathsText } from '../../course/text-parts.ts';
import type { Language } from '../../system/languages.ts';

/** What `views/student/excerpt.ejs` draws. Only `mathml` is markup, and none of it is the writer's. */
export type ShownPart =
  { kind: 'words' | 'media'; text: string } | { kind: 'maths'; mathml: string };

const LIMITS = { throwOnError: true, maxExpand: 200, maxSize: [4, 60] as [number, number] };

/** Empty for TeX that does not parse. */
const typeset = new LRUCache<string, string>({
  max: 2000,
  memoMethod: (tex) => {
    try {
      // The content security policy refuses inline styles, and a formula must not link or name anything.
      return temml.renderToString(tex, LIMITS).replace(/ (?:style|id|href)="[^"]*"/g, '');
    } catch {
      return '';
    }
  },
});

export function richText(text: string, { say }: Language): ShownPart[] {
  return partsOf(text).map((part) => {
    if (part.kind === 'words') return part;
    if (part.kind === 'maths') {
      const mathml = typeset.memo(part.tex);
      return mathml
        ? { kind: 'maths', mathml }
        : { kind: 'words', text: readable(mathsText(part.tex)) };
    }
    const { kind, description } = part;
    const name = say(`media.${kind}`);
    return {
      kind: 'media',
      text: description ? say('media.described', { name, description }) : name,
    };
  });
}
