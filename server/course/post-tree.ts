import { oldestFirst } from './people.ts';
import type { Id, Post } from './record.ts';
import { blanked } from './record.ts';

type PostContent = Omit<Post, 'id' | 'topicId' | 'threadId' | 'parentId'>;

/** From this level on, Canvas stores a reply beside the entry that it answers. */
const DEEPEST_LEVEL = 3;

/** Places one topic's entries, given oldest first, under the posts that they answer. */
export class PostTree {
  readonly #topicId: Id;
  readonly #openingId: Id | null;
  readonly #known: Map<Id, Post>;
  readonly #isWhole: boolean;
  readonly #posts: Map<Id, Post>;
  readonly #levels = new Map<Id, number>();
  /** By stored parent and author, the latest entry at the deepest level. */
  readonly #latest = new Map<string, Post>();

  /** Unless the entries are whole, a known post that is not among them stands as it was. */
  constructor(topicId: Id, openingId: Id | null, known: Post[], isWhole: boolean) {
    this.#topicId = topicId;
    this.#openingId = openingId;
    this.#known = new Map(known.map((post) => [post.id, post]));
    this.#isWhole = isWhole;
    this.#posts = new Map(isWhole ? [] : this.#known);
  }

  add(id: Id, storedParentId: Id | null, content: PostContent): void {
    if (storedParentId !== null && !this.#isWhole && !this.#posts.has(storedParentId)) {
      // A blank keeps the reply from passing for a first post.
      this.add(storedParentId, null, blanked(content));
    }
    const stored = storedParentId === null ? undefined : this.#posts.get(storedParentId);
    const level = stored ? (this.#levels.get(stored.id) ?? 1) + 1 : 1;
    const isDeep = stored !== undefined && level >= DEEPEST_LEVEL;
    const parent = isDeep ? (this.#addressed(id, stored, content) ?? stored) : stored;
    const read: Post = {
      id,
      topicId: this.#topicId,
      threadId: parent?.threadId ?? this.#openingId ?? id,
      parentId: parent?.id ?? this.#openingId,
      authorId: content.authorId,
      createdAt: content.createdAt,
      text: content.text,
      mentionIds: content.mentionIds,
      deleted: content.deleted,
    };
    // An unchanged post stays the same object, by which the store knows that it need not look at it.
    const known = this.#known.get(id);
    const post = known && isSame(known, read) ? known : read;
    this.#posts.set(id, post);
    this.#levels.set(id, level);
    if (isDeep && post.authorId !== null) this.#latest.set(`${stored.id} ${post.authorId}`, post);
  }

  posts(): Post[] {
    const posts = [...this.#posts.values()];
    return this.#isWhole ? posts : posts.sort(oldestFirst);
  }

  /** Canvas begins such a reply with a mention of the author whom it answers. */
  #addressed(id: Id, stored: Post, { text, mentionIds: [firstId] }: PostContent): Post | undefined {
    // The answered entry may since have lost its author, or the reply its mention.
    const knownId = this.#known.get(id)?.parentId ?? stored.id;
    if (knownId !== stored.id) return this.#posts.get(knownId);
    return firstId !== undefined && text.startsWith('@')
      ? this.#latest.get(`${stored.id} ${firstId}`)
      : undefined;
  }
}

function isSame(a: Post, b: Post): boolean {
  const names = Object.keys(a) as (keyof Post)[];
  return names.every((name) =>
    name === 'mentionIds' ? a[name].join() === b[name].join() : a[name] === b[name],
  );
}
