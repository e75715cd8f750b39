/** Rows as one list for each field, which the database reads far faster. */
export type Columns<Row> = { [Name in keyof Row]: Row[Name][] };

export function toColumns<Row, Name extends keyof Row>(
  rows: Row[],
  names: readonly Name[],
): Columns<Pick<Row, Name>> {
  const columns = names.map((name) => [name, rows.map((row) => row[name])]);
  return Object.fromEntries(columns) as Columns<Pick<Row, Name>>;
}

export function toRows<Row>(columns: Columns<Row>): Row[] {
  const entries = Object.entries<unknown[]>(columns);
  return (entries[0]?.[1] ?? []).map((_, index) => {
    const row: Record<string, unknown> = {};
    for (const [name, values] of entries) row[name] = values[index];
    return row as Row;
  });
}
