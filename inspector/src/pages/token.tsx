import { useSignal } from "@preact/signals";
import { Server } from "isostep";
import type { JSX } from "preact";

import { sentence } from "../format";
import type { Connection } from "../model/connection";
import { token } from "../model/preferences";

export function TokenPage(props: { connection: Connection; onDone: () => void }): JSX.Element {
  const { server, reach, failure } = props.connection;
  const typed = useSignal(token.value);
  const malformed = useSignal<unknown>(undefined);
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
    <form class="token" onSubmit={onSubmit}>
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
          autoFocus
          value={typed}
          onInput={(event) => (typed.value = event.currentTarget.value)}
        />
        <button class="primary">Connect</button>
      </div>
      {!!problem && (
        <p class="problem" role="alert">
          {sentence(problem)}
        </p>
      )}
    </form>
  );
}
