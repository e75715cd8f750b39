export interface Graph {
  /** The nodes' attributes and their GraphML types. Gephi shows the one called `label`. */
  attributes: Record<string, 'string' | 'int' | 'double' | 'boolean'>;
  nodes: { id: string; values: Record<string, string | number | boolean | null> }[];
  edges: { source: string; target: string; weight: number }[];
}

/** XML cannot hold most control characters, even escaped. */
function escaped(value: string | number | boolean): string {
  return String(value)
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A directed graph with weights. */
export function toGraphml({ attributes, nodes, edges }: Graph): string {
  const data = (values: Graph['nodes'][number]['values']): string =>
    Object.entries(values)
      .map(([key, value]) => (value === null ? '' : `<data key="${key}">${escaped(value)}</data>`))
      .join('');
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ...Object.entries(attributes).map(
      ([name, type]) => `<key id="${name}" for="node" attr.name="${name}" attr.type="${type}"/>`,
    ),
    '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>',
    '<graph edgedefault="directed">',
    ...nodes.map(({ id, values }) => `<node id="${escaped(id)}">${data(values)}</node>`),
    ...edges.map(
      ({ source, target, weight }) =>
        `<edge source="${escaped(source)}" target="${escaped(target)}">${data({ weight })}</edge>`,
    ),
    '</graph>',
    '</graphml>\n',
  ].join('\n');
}
