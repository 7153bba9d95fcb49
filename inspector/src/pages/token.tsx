import { useSignal } from "@preact/signals";
import { Server } from "isostep";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { sentence } from "../format";
import type { Connection } from "../model/connection";
import { token } from "../model/preferences";

export function TokenPage(props: { connection: Connection; onDone: () => void }): JSX.Element {
  const { server, reach, failure } = props.connection;
  const typed = useSignal(token.value);
  const malformed = useSignal<unknown>(undefined);
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    try {
      token.value = new Server(server.url, typed.value).token;
      malformed.value = undefined;
      props.onDone();
    } catch (error) {
      malformed.value = error;
    }
  };
  const isRefused = token.value && (reach.value === "needs token" || reach.value === "limited");
  const problem = malformed.value ?? (isRefused ? failure.value : undefined);
  return (
    <form
      class="token"
      onSubmit={onSubmit}
      onKeyDown={({ key }) => key === "Escape" && props.onDone()}
    >
      <h1>Access token</h1>
      <p class="faint">
        An auditor's token can see every world. A backend's can also pause, step and play. It is
        kept only in this tab.
      </p>
      <code>isostep token --key token.keys --role backend</code>
      <div class="row">
        <input
          class="grow mono"
          type="password"
          aria-label="Token"
          placeholder="Paste it here"
          autoComplete="off"
          ref={field}
          value={typed}
          onInput={(event) => (typed.value = event.currentTarget.value)}
        />
        <button class="primary">Connect</button>
        {reach.value === "online" && (
          <button type="button" onClick={props.onDone}>
            Cancel
          </button>
        )}
      </div>
      {reach.value === "limited" && (
        <p class="faint">
          A player's token opens only its own world, at <code>#/worlds/ID</code>.
        </p>
      )}
      {!!problem && (
        <p class="problem" role="alert">
          {sentence(problem)}
        </p>
      )}
    </form>
  );
}
