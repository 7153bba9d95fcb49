import type { DescMessage, DescMethod, MessageInitShape, MessageShape } from "@bufbuild/protobuf";

import { Code, IsostepError } from "./errors.js";
import { decode, encode } from "./messages.js";
import { Call, type CallListener } from "./socket.js";

/** Such as `WorldService.method.listWorlds`. */
export type Method<In extends DescMessage, Out extends DescMessage> = DescMethod & {
  input: In;
  output: Out;
};

export interface CallOptions {
  /** Ends the call with `Code.Canceled`. */
  signal?: AbortSignal;
  /** Ends it with `Code.DeadlineExceeded`. A minute for `call`, and none for `stream`. */
  timeoutMs?: number;
}

/** A server's web port. Each call has a WebSocket of its own. */
export class Server {
  /** With `ws:` or `wss:`, and a last slash. */
  readonly url: URL;
  private checkedToken = "";

  /** `url` is such as `http://127.0.0.1:8080`, and may have a proxy's path. */
  constructor(url: string | URL, token = "") {
    const text = url.toString().replace(/^http/i, "ws");
    if (!/^wss?:\/\/./i.test(text) || !URL.canParse(text)) {
      throw new IsostepError(Code.InvalidArgument, "url: must be like http://127.0.0.1:8080");
    }
    this.url = new URL(text);
    this.url.pathname = this.url.pathname.replace(/\/?$/, "/");
    this.token = token;
  }

  /** For the calls that start from now on. */
  get token(): string {
    return this.checkedToken;
  }

  set token(token: string) {
    if (!/^[\w.-]*$/.test(token.trim())) {
      throw new IsostepError(Code.InvalidArgument, "token: must be a JWT");
    }
    this.checkedToken = token.trim();
  }

  /** A call with one response. An upload takes a list of requests. */
  async call<In extends DescMessage, Out extends DescMessage>(
    method: Method<In, Out>,
    request: MessageInitShape<In> | MessageInitShape<In>[],
    options: CallOptions = {},
  ): Promise<MessageShape<Out>> {
    let last: MessageShape<Out> | undefined;
    for await (const response of this.stream(method, request, { timeoutMs: 60_000, ...options })) {
      last = response;
    }
    if (!last) {
      throw new IsostepError(Code.DataLoss, `${method.name} ended without a response`);
    }
    return last;
  }

  /** A call with many responses. Leaving the loop cancels it. */
  async *stream<In extends DescMessage, Out extends DescMessage>(
    method: Method<In, Out>,
    request: MessageInitShape<In> | MessageInitShape<In>[],
    options: CallOptions = {},
  ): AsyncGenerator<MessageShape<Out>, void> {
    const requests = (Array.isArray(request) ? request : [request]).map((each) =>
      encode(method.input, each),
    );
    const inbox = new Inbox(options);
    let call: Call | undefined;
    try {
      call = this.open(method, inbox);
      for (const bytes of requests) {
        call.send(bytes);
      }
      if (method.methodKind === "client_streaming" || method.methodKind === "bidi_streaming") {
        call.send("");
      }
      for (let bytes = await inbox.next(); bytes; bytes = await inbox.next()) {
        yield decode<Out>(method.output, bytes);
      }
    } finally {
      inbox.close();
      call?.cancel();
    }
  }

  /** @internal */
  open(method: DescMethod, listener: CallListener): Call {
    return new Call(
      new URL(`${method.parent.typeName}/${method.name}`, this.url),
      this.token,
      listener,
    );
  }
}

/** Holds responses until they are asked for. */
class Inbox implements CallListener {
  private responses: Uint8Array[] = [];
  private ending: { failure?: IsostepError } | undefined;
  private wake: (() => void) | undefined;
  private readonly timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly options: CallOptions) {
    options.signal?.addEventListener("abort", this.abort);
    if (options.signal?.aborted) {
      this.abort();
    }
    if (options.timeoutMs !== undefined) {
      const late = new IsostepError(Code.DeadlineExceeded, `no reply in ${options.timeoutMs} ms`);
      this.timer = setTimeout(() => this.onEnd(late), options.timeoutMs);
    }
  }

  onResponse(bytes: Uint8Array): void {
    if (!this.ending) {
      this.responses.push(bytes);
      this.wake?.();
    }
  }

  onEnd(failure?: IsostepError): void {
    this.ending ??= { failure };
    this.wake?.();
  }

  /** Nothing once the call has ended well. */
  async next(): Promise<Uint8Array | undefined> {
    if (this.responses.length === 0 && !this.ending) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    if (this.responses.length === 0 && this.ending?.failure) {
      throw this.ending.failure;
    }
    return this.responses.shift();
  }

  close(): void {
    clearTimeout(this.timer);
    this.options.signal?.removeEventListener("abort", this.abort);
  }

  private readonly abort = (): void => {
    this.responses = [];
    this.ending = undefined;
    this.onEnd(new IsostepError(Code.Canceled, "the call was cancelled"));
  };
}
