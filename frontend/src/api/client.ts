import createClient from "openapi-fetch";
import { STANDALONE } from "@/lib/standalone";
import type { paths } from "./schema";
import { NO_ORIGIN, replyTo } from "./standalone";

/** A server that takes longer than this counts as not answering. */
const TIMEOUT_MS = 15_000;
const LONG_TIMEOUT_MS = 120_000;

export const UNREACHABLE = "unreachable";

export class ApiError extends Error {
  constructor(
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}

function send(request: Request, timeoutMs: number): Promise<Response> {
  return STANDALONE ? replyTo(request) : fetch(request, { signal: AbortSignal.timeout(timeoutMs) });
}

export const http = createClient<paths>({
  baseUrl: STANDALONE ? NO_ORIGIN : window.location.origin,
  // The server changes nothing for a browser that does not send this, and no other origin can.
  headers: { "X-Requested-With": "SnakeLab" },
  fetch: (request) => send(request, TIMEOUT_MS),
});

/** In place of `fetch`, for the few requests that are slow by nature. */
export function patiently(request: Request): Promise<Response> {
  return send(request, LONG_TIMEOUT_MS);
}

interface Reply<Data> {
  data?: Data;
  error?: { error?: { reason: string; message: string } };
  response: Response;
}

/** Returns a request's data, and turns every way that it can fail into an `ApiError`. */
export async function dataOf<Data>(request: Promise<Reply<Data>>): Promise<Data> {
  const { data, error, response } = await request.catch((cause: Error) => {
    throw new ApiError(UNREACHABLE, cause.message);
  });
  if (data !== undefined) return data;
  const refusal = error?.error;
  if (refusal) throw new ApiError(refusal.reason, refusal.message);
  throw new ApiError(UNREACHABLE, `HTTP ${response.status}`);
}
