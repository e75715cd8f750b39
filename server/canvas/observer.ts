import type { Id } from '../course/record.ts';
import type { HttpReply } from '../system/http.ts';
import type { CanvasErrorKind } from './errors.ts';
import type { RouteName } from './scopes.ts';

export interface CanvasCall {
  route: RouteName;
  /** Fill the route's placeholders, in order. */
  ids?: Id[];
  query?: Record<string, string | string[]>;
}

/** How one request, or one page of a list, ended after any retries. */
export interface Outcome {
  call: CanvasCall;
  /** Null when it was answered and understood, at least in part. */
  failure: CanvasErrorKind | null;
  /** The last that came. It holds names and text. */
  reply: HttpReply | null;
}

/** A field that failed its schema. It holds no value. */
export interface Misfit {
  route: RouteName;
  /** Its path within a row, with `[]` for each index. Empty for the row itself. */
  field: string;
  /** A type or a format, such as `string` or `datetime`. */
  expected: string;
  /** A JSON type, or `absent`. */
  found: string;
  /** Kith went on without the field, or else without its row. */
  lost: 'field' | 'row';
}

export interface Observer {
  onOutcome?: (outcome: Outcome) => void;
  onMisfit?: (misfit: Misfit) => void;
}
