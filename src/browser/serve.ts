import { parentThread } from "#platform/threads";
import type { Control } from "../core/progress.ts";
import { pack, packError, type Reply, type Request, unpack } from "./messages.ts";

/** The whole of a worker's script: runs one of `calls` for a page. */
export function serveCall(calls: Record<string, unknown>): void {
  const page = parentThread();
  const cancelling = new AbortController();
  const reply = (message: Reply): void => page.post(message, []);
  const control: Control = { signal: cancelling.signal, onProgress: (progress) => reply({ progress }) };

  page.onMessage(async (message) => {
    const request = message as Request;
    if (request === "cancel") return cancelling.abort();
    try {
      const args = request.args.map(unpack);
      args[request.optionsAt] = { ...(args[request.optionsAt] as object), ...control };
      const call = calls[request.name] as (...args: unknown[]) => Promise<unknown>;
      reply({ result: pack(await call(...args)) });
    } catch (error) {
      reply(packError(error));
    }
  });
}
