// These packages exist only inside the dsh executable, which ships no declarations for them.
declare module "@deepseek-ai/*";
declare module "ws";

declare module "@deepseek-ai/dsh-typert-protocol" {
  export class RemoteError extends Error {
    constructor(code: string, message: string, details: object);
  }
  export class TypertRemoteService {
    constructor(ctx: unknown, serviceKey: string);
    ctx: { invocation: { uplink(): AsyncGenerator<unknown, void> } };
  }
}
