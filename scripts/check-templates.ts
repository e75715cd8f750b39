// Type-checks the code in each template against its locals in `server/pages/templates.ts`.
// The templates become one TypeScript file, with each partial written out where it is included.
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';

const ROOT = join(import.meta.dirname, '..');
const VIEWS = join(ROOT, 'views');
const SOURCE = join(ROOT, 'server/pages/templates.generated.ts');

const TAG = /<%([=#_-]?)(.*?)[_-]?%>/gs;
const INCLUDE = /^\s*include\('([^']+)'(?:,(.*))?\)\s*$/s;

/** A line of the TypeScript, and where it comes from. */
interface Line {
  code: string;
  file: string;
  number: number;
}

/** The names in each object of locals, as far as they are known. */
type Names = Map<string, string[]>;

/** `id` names the object of locals that the template is given. */
function translate(file: string, id: string, names: Names): Line[] {
  const template = readFileSync(file, 'utf8');
  const lines = [
    { code: `{ const { ${names.get(id)?.join(', ') ?? ''} } = ${id}; {`, file, number: 1 },
  ];
  for (const { 1: kind, 2: code = '', index } of template.matchAll(TAG)) {
    const first = template.slice(0, index).split('\n').length;
    const add = (text: string): void => {
      lines.push(
        ...text.split('\n').map((code, offset) => ({ code, file, number: first + offset })),
      );
    };
    const [, partial, passed = '{}'] = INCLUDE.exec(code) ?? [];
    if (partial) {
      const inner = `${id}_${index}`;
      const path = join(partial.startsWith('/') ? VIEWS : dirname(file), partial);
      add(`;{ const ${inner} = (${passed});`);
      lines.push(...translate(/\.\w+$/.test(path) ? path : `${path}.ejs`, inner, names));
      add('}');
    } else if (kind === '=' || kind === '-') add(`;write(${code});`);
    else if (kind !== '#') add(code);
  }
  return [...lines, { code: '}}', file, number: 1 }];
}

function translateAll(names: Names): Line[] {
  const own = (code: string): Line => ({ code, file: SOURCE, number: 1 });
  return [
    own(`import type { Templates } from './templates.ts'; declare const $: Templates;`),
    own(
      'declare function write(value: string | number | boolean | URLSearchParams | null | undefined): void;',
    ),
    ...(names.get('$') ?? []).flatMap((view, index) => [
      own(`{ const $${index} = $['${view}'];`),
      ...translate(join(VIEWS, `${view}.ejs`), `$${index}`, names),
      own('}'),
    ]),
  ];
}

const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), (path) =>
  ts.sys.readFile(path),
) as { config: object };
// A template's JavaScript has no annotations. The DOM's globals would hide a missing `name` or `status`.
const options = {
  ...ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options,
  noImplicitAny: false,
  noUncheckedIndexedAccess: false,
  lib: ['lib.es2023.d.ts'],
};
const host = ts.createCompilerHost(options);

function compile(
  lines: Line[],
  earlier?: ts.Program,
): { program: ts.Program; source: ts.SourceFile } {
  const text = lines.map(({ code }) => code).join('\n');
  const source = ts.createSourceFile(
    SOURCE,
    text,
    { languageVersion: ts.ScriptTarget.Latest, impliedNodeFormat: ts.ModuleKind.ESNext },
    true,
  );
  const getSourceFile: typeof host.getSourceFile = (name, ...more) =>
    name === SOURCE ? source : (earlier?.getSourceFile(name) ?? host.getSourceFile(name, ...more));
  return {
    program: ts.createProgram([SOURCE], options, { ...host, getSourceFile }, earlier),
    source,
  };
}

function nodesOf(node: ts.Node, nodes: ts.Node[] = []): ts.Node[] {
  nodes.push(node);
  node.forEachChild((child) => void nodesOf(child, nodes));
  return nodes;
}

function namesIn(checker: ts.TypeChecker, source: ts.SourceFile): Names {
  const objects = nodesOf(source)
    .filter(ts.isVariableDeclaration)
    .filter(({ name }) => name.getText().startsWith('$'));
  return new Map(
    objects.map(({ name }) => [
      name.getText(),
      checker
        .getTypeAtLocation(name)
        .getProperties()
        .map((property) => property.name),
    ]),
  );
}

// Each round learns the names that one more level of includes is passed.
let lines = translateAll(new Map());
let { program, source } = compile(lines);
for (;;) {
  const next = translateAll(namesIn(program.getTypeChecker(), source));
  if (JSON.stringify(next) === JSON.stringify(lines)) break;
  ({ program, source } = compile((lines = next), program));
}

const lineAt = (position: number): Line =>
  lines[source.getLineAndCharacterOfPosition(position).line] as Line;
const faults = new Set<string>();
function report({ file, number }: Omit<Line, 'code'>, message: string): void {
  faults.add(`${relative(ROOT, file)}:${number}: ${message}`);
}

for (const { start = 0, messageText } of [
  ...program.getSyntacticDiagnostics(source),
  ...program.getSemanticDiagnostics(source),
]) {
  report(lineAt(start), ts.flattenDiagnosticMessageText(messageText, ' ').slice(0, 300));
}

// Written out in place, a partial could reach its includer's own variables. In EJS it cannot.
for (const name of nodesOf(source).filter(ts.isIdentifier)) {
  const checker = program.getTypeChecker();
  const symbol = ts.isShorthandPropertyAssignment(name.parent)
    ? checker.getShorthandAssignmentValueSymbol(name.parent)
    : checker.getSymbolAtLocation(name);
  const declaration = symbol?.valueDeclaration;
  if (
    declaration?.getSourceFile() !== source ||
    !symbol ||
    !(symbol.flags & ts.SymbolFlags.Variable)
  )
    continue;
  const [used, declared] = [lineAt(name.getStart()), lineAt(declaration.getStart())];
  const isLocal = name.text.startsWith('$') || / = \$[\d_]+; \{$/.test(declared.code);
  if (!isLocal && used.file !== declared.file)
    report(used, `'${name.text}' is not passed to this partial.`);
}

const reached = new Set(lines.map(({ file }) => file));
for (const path of readdirSync(VIEWS, { recursive: true, encoding: 'utf8' })) {
  const file = join(VIEWS, path);
  if (path.endsWith('.ejs') && !path.startsWith('simulator') && !reached.has(file)) {
    report({ file, number: 1 }, 'It declares no locals, and nothing includes it.');
  }
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.size > 0 ? 1 : 0;
