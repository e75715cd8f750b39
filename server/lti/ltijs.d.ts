// The parts of ltijs 5.9.9's public API that Kith uses. @types/ltijs describes version 4.
declare module 'ltijs' {
  import type { RequestHandler } from 'express';

  export interface LtijsPlatform {
    platformUrl(): Promise<string>;
    platformClientId(): Promise<string>;
    platformAuthenticationEndpoint(): Promise<string>;
    platformAuthConfig(): Promise<{ method: string; key: string }>;
  }

  /** A database plugin. It answers false, not an empty list, when nothing matches. */
  export interface LtijsDatabase {
    Get(
      encryptionKey: string | false,
      collection: string,
      query?: Record<string, string>,
    ): Promise<object[] | false>;
  }

  export interface LtijsProvider {
    app: RequestHandler;
    setup(
      encryptionKey: string,
      database: { plugin: LtijsDatabase },
      options: { cors: boolean },
    ): this;
    keysetRoute(): string;
    getPlatform(url: string, clientId: string): Promise<LtijsPlatform | false>;
    DeepLinking: {
      createDeepLinkingMessage(idToken: object, items: object[]): Promise<string>;
    };
  }

  const ltijs: { Provider: { constructor: new () => LtijsProvider } };
  export default ltijs;
}
