import { useSignal } from "@preact/signals";
import { KeyRound, Moon, Sun } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";

import { count, sentence } from "./format";
import mark from "./mark.svg";
import { Connection, type Reach } from "./model/connection";
import { chosenTheme, isDark, token } from "./model/preferences";
import { useModel } from "./model/use_model";
import { DesyncPage } from "./pages/desync";
import { DesyncsPage } from "./pages/desyncs";
import { RecordingPage } from "./pages/recording";
import { TokenPage } from "./pages/token";
import { WorldPage } from "./pages/world";
import { WorldsPage } from "./pages/worlds";
import { IconButton } from "./parts/buttons";
import { Notice } from "./parts/notice";
import { links, route, type Route } from "./route";

const reaches: Record<Reach, [words: string, tone: string]> = {
  connecting: ["Connecting", "idle"],
  online: ["Connected", "good"],
  offline: ["Disconnected", "bad"],
  "needs token": ["Needs a token", "warn"],
  limited: ["Player's token", "warn"],
};

function titleOf(place: Route): string | undefined {
  if (place.page === "desync" || place.page === "recording") {
    return `${place.page === "desync" ? "Desync" : "Recording"} ${place.number}`;
  }
  return place.page === "world" ? place.id : undefined;
}

function Header(props: { connection: Connection; onToken: () => void }): JSX.Element {
  const { reach, desyncs, server } = props.connection;
  const [words, tone] = reaches[reach.value];
  const isOnDesyncs = route.value.page.startsWith("desync");
  const title = titleOf(route.value);
  return (
    <header class="top">
      <a class="brand" href={links.worlds}>
        <img src={mark} alt="" width="22" height="22" />
        Isostep
      </a>
      <nav aria-label="Pages">
        <a href={links.worlds} aria-current={!isOnDesyncs && "page"}>
          Worlds
        </a>
        <a href={links.desyncs} aria-current={isOnDesyncs && "page"}>
          Desyncs
          {!!desyncs.value?.length && <span class="badge bad">{count(desyncs.value.length)}</span>}
        </a>
      </nav>
      {title && <h1 class="crumb">{title}</h1>}
      <span class="spacer" />
      <span class="faint mono host">{server.url.host}</span>
      <span class={`status ${tone}`} role="status">
        {words}
      </span>
      <IconButton icon={KeyRound} label="Access token" onClick={props.onToken} />
      <IconButton
        icon={isDark.value ? Sun : Moon}
        label={isDark.value ? "Light theme" : "Dark theme"}
        onClick={() => (chosenTheme.value = isDark.value ? "light" : "dark")}
      />
    </header>
  );
}

function Page({ connection }: { connection: Connection }): JSX.Element {
  const place = route.value;
  const [fault] = useErrorBoundary() as [unknown, () => void];
  if (fault) {
    return <Notice kind="error" title="This page has failed" detail={sentence(fault)} />;
  }
  switch (place.page) {
    case "worlds":
      return <WorldsPage connection={connection} />;
    case "desyncs":
      return <DesyncsPage connection={connection} />;
    case "world":
      return <WorldPage connection={connection} id={place.id} tick={place.tick} />;
    case "desync":
      return <DesyncPage connection={connection} number={place.number} />;
    case "recording":
      return <RecordingPage connection={connection} number={place.number} />;
    case "unknown":
      return (
        <Notice kind="empty" title="There is no such page">
          <a href={links.worlds}>Go to the worlds</a>
        </Notice>
      );
  }
}

export function App(): JSX.Element {
  const held = token.value;
  const connection = useModel((stop) => new Connection(held, stop), [held]);
  const asksToken = useSignal(false);
  const place = route.value;
  useEffect(() => {
    document.title = [titleOf(place), "Isostep"].filter(Boolean).join(" · ");
    asksToken.value = false;
  }, [place, asksToken]);
  const reach = connection.reach.value;
  const lacksToken = reach === "needs token" || (reach === "limited" && place.page !== "world");
  return (
    <>
      <Header connection={connection} onToken={() => (asksToken.value = !asksToken.value)} />
      <main>
        {!lacksToken && <Page key={JSON.stringify([place, held])} connection={connection} />}
        {(lacksToken || asksToken.value) && (
          <TokenPage connection={connection} onDone={() => (asksToken.value = false)} />
        )}
      </main>
    </>
  );
}
