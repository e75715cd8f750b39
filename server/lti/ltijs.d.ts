// The parts of ltijs 5.9.9 that Kith uses. Its Express app is left out: that needs third-party
// cookies, and puts a lasting credential in the URL.

declare module 'ltijs/dist/Utils/Auth.js' {
  import type { KeyObject } from 'node:crypto';

  interface Platform {
    platformActive(): boolean;
    platformClientId(): string | null;
    platformKid(): string;
    platformAuthConfig(): { method: 'RSA_KEY'; key: KeyObject };
  }

  const Auth: {
    validateToken(
      token: string,
      devMode: false,
      expected: { iss: string; maxAge: number },
      getPlatform: (issuer: unknown, clientId: unknown) => Platform | false,
      encryptionKey: null,
      nonces: { Get(): false; Insert(): void },
    ): Promise<unknown>;
  };
  export default Auth;
}

declare module 'ltijs/dist/Provider/Services/DeepLinking.js' {
  interface Platform {
    platformActive(): boolean;
    platformClientId(): string | null;
    platformKid(): string;
    platformPrivateKey(): Promise<string>;
  }

  interface Launch {
    iss: string;
    deploymentId: string;
    platformContext: { deepLinkingSettings: { accept_types: string[]; data: string | null } };
  }

  export default class DeepLinking {
    constructor(getPlatform: () => Platform);
    createDeepLinkingMessage(launch: Launch, items: object[]): Promise<string>;
  }
}
