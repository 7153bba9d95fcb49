// One call over one WebSocket, as bytes. docs/web.md specifies it.
import { openSocket } from "#platform";

import { Code, IsostepError } from "./errors.js";

const firstStatusCode = 4000;

export interface CallListener {
  onResponse(bytes: Uint8Array): void;
  /** The last call, with nothing if all went well. */
  onEnd(failure?: IsostepError): void;
}

export class Call {
  private readonly socket: WebSocket;
  private unsent: (Uint8Array | "")[] | undefined = [];
  private reason = "";

  constructor(url: URL, token: string, listener: CallListener) {
    try {
      this.socket = openSocket(url.href, ["isostep.v1", ...(token ? [`bearer.${token}`] : [])]);
    } catch (error) {
      // As when a page that came by https asks for ws.
      throw new IsostepError(Code.InvalidArgument, `url: ${(error as Error).message}`);
    }
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => {
      this.unsent?.forEach((message) => this.socket.send(message));
      this.unsent = undefined;
    };
    this.socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
      if (typeof data === "string") {
        this.reason = data;
      } else {
        listener.onResponse(new Uint8Array(data));
      }
    };
    // Only Node says why. A close follows in any case.
    this.socket.onerror = (event) => {
      this.reason ||= "message" in event ? String(event.message) : "";
    };
    this.socket.onclose = ({ code }) => listener.onEnd(this.failureOf(code, url));
  }

  /** Whether all that was sent has left. */
  get isIdle(): boolean {
    return this.socket.readyState === this.socket.OPEN && this.socket.bufferedAmount < 1 << 16;
  }

  /** An empty text ends the requests. */
  send(message: Uint8Array | ""): void {
    if (this.unsent) {
      this.unsent.push(message);
    } else if (this.socket.readyState === this.socket.OPEN) {
      this.socket.send(message);
    }
  }

  /** The listener hears nothing more. */
  cancel(): void {
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
  }

  private failureOf(closeCode: number, url: URL): IsostepError | undefined {
    if (closeCode === 1000) {
      return undefined;
    }
    if (closeCode > firstStatusCode) {
      return IsostepError.of({ code: closeCode - firstStatusCode, message: this.reason });
    }
    if (closeCode === 1009) {
      return new IsostepError(Code.ResourceExhausted, "the request is too large for the server");
    }
    const what = this.unsent
      ? `cannot connect to ${url.host}: it is down, or refuses this origin or host`
      : `the connection to ${url.host} was lost`;
    return new IsostepError(Code.Unavailable, this.reason ? `${what} (${this.reason})` : what);
  }
}
