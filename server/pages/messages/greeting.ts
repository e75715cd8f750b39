const TITLE = /^(dr|prof|professor|mr|mrs|ms|miss|mx|rev|fr|sr|sra|capt|lt|sgt|col|maj)\.?$/i;
/** Degrees go by their capitals, since "Ma" and "Do" are names. */
const SUFFIX = /^([JS]r|II|III|IV|Ph\.?D|Ed\.?D|M\.?D|J\.?D|M\.?A|M\.?S|MBA|MSc|RN|Esq)\.?$/;
const INITIALS = /^(\p{L}\.)+$|^\p{Lu}$/u;

/**
 * What to call someone whose name Canvas gives as "Ada Okonkwo", "Okonkwo, Ada" or "Dr. Ada Okonkwo,
 * PhD". Where there is no given name to be found, it is the whole name.
 */
export function greetingNameOf(name: string): string {
  const [before = [], after] = name
    .replace(/\(.*?\)/g, ' ')
    .split(/[,，]/)
    .map((part) => part.split(/\s+/).filter((word) => word !== ''))
    .filter(
      (words, index) =>
        words.length > 0 && (index === 0 || !words.every((word) => SUFFIX.test(word))),
    );
  const words = after ? [...after, ...before] : before;
  // An account that nobody has named goes by its address.
  if (words.length === 0 || words.some((word) => word.includes('@'))) return 'there';
  const givenNames = after ?? (words.length > 1 ? words.slice(0, -1) : words);
  return givenNames.find((word) => !TITLE.test(word) && !INITIALS.test(word)) ?? words.join(' ');
}
