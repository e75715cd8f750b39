import { Schema } from 'mongoose';
import type { SchemaDefinition } from 'mongoose';

// A deleted post's text is empty, which mongoose would take for missing.
Schema.Types.String.checkRequired((value) => typeof value === 'string');

/** A mongoose path that can hold every `Value`. */
export interface Field<Value> {
  type: unknown;
  of?: unknown;
  required: boolean;
  /** Never set: it ties the path to its type. */
  holds?: (value: Value) => void;
}

/** A path for each property, so that a type cannot change without its schema. */
export type Fields<Row> = { [Name in keyof Required<Row>]: Field<Row[Name]> };

export const text: Field<string> = { type: String, required: true };
export const number: Field<number> = { type: Number, required: true };
export const boolean: Field<boolean> = { type: Boolean, required: true };
export const date: Field<Date> = { type: Date, required: true };

/** May be null or absent. */
export function optional<Value>({ type, of }: Field<Value>): Field<Value | null | undefined> {
  return { type, ...(of !== undefined && { of }), required: false };
}

export function listOf<Value>(item: Field<Value>): Field<readonly Value[]> {
  return { type: [item.type instanceof Schema ? item.type : item], required: true };
}

export function mapOf<Value>({ type }: Field<Value>): Field<Record<string, Value>> {
  return { type: Map, of: type, required: true };
}

/** Takes `Row` from where it is used, so that a missing path is a type error. */
export function record<Row>(fields: NoInfer<Fields<Row>>): Field<Row> {
  return { type: untypedSchemaOf(fields, { _id: false }), required: true };
}

export function schemaOf<Row>(fields: NoInfer<Fields<Row>>): Schema<Row> {
  return untypedSchemaOf(fields);
}

function untypedSchemaOf<Row>(fields: object, options: { _id?: false } = {}): Schema<Row> {
  const plain = { id: false, versionKey: false, minimize: false, ...options } as const;
  // Left to infer the row's type from `fields`, tsc runs out of memory.
  return new Schema<Row>(fields as SchemaDefinition as never, plain);
}

export const texts = listOf(text);
export const numbers = listOf(number);
