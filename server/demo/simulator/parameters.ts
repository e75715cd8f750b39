import type { Request } from 'express';

/** The query string and a form or JSON body as one list, as Rails gives them to Canvas. */
export function parametersOf(req: Request): URLSearchParams {
  const parameters = new URL(req.originalUrl, 'http://canvas').searchParams;
  for (const [name, value] of Object.entries((req.body ?? {}) as Record<string, unknown>)) {
    for (const each of [value].flat()) parameters.append(name, String(each));
  }
  return parameters;
}

export function parameter(req: Request, name: string): string {
  return parametersOf(req).get(name) ?? '';
}

/** The values of `name[]`, or of a bare `name`. */
export function listOf(parameters: URLSearchParams, name: string): string[] {
  return [...parameters.getAll(`${name}[]`), ...parameters.getAll(name)];
}

export function isTrue(parameters: URLSearchParams, name: string): boolean {
  return ['1', 'true', 'on'].includes(parameters.get(name) ?? '');
}

/** Canvas tolerates extra query values on a registered redirect address. */
export function isRegistered(redirectUri: string, registered: string[]): boolean {
  const withoutQuery = (uri: string): string => uri.split('?')[0] ?? '';
  return registered.some((uri) => withoutQuery(uri) === withoutQuery(redirectUri));
}
