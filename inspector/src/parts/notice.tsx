// What stands in for content that is not there, and what is said above content that is.
import { Boxes, CircleCheck, LoaderCircle, TriangleAlert, Unplug } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";

import { sentence } from "../format";
import type { Connection } from "../model/connection";

const icons = {
  empty: Boxes,
  good: CircleCheck,
  loading: LoaderCircle,
  error: TriangleAlert,
  offline: Unplug,
};

export function Notice(props: {
  kind: keyof typeof icons;
  title: string;
  detail?: string;
  children?: ComponentChildren;
}): JSX.Element {
  const Icon = icons[props.kind];
  return (
    <div class={`notice ${props.kind}`} role={props.kind === "error" ? "alert" : "status"}>
      <Icon size={28} aria-hidden />
      <h2>{props.title}</h2>
      {props.detail && <p>{props.detail}</p>}
      {props.children}
    </div>
  );
}

export function Banner(props: { tone: "warn" | "bad" | "idle"; children: string }): JSX.Element {
  return (
    <p class={`banner ${props.tone}`} role={props.tone === "idle" ? "status" : "alert"}>
      {props.children}
    </p>
  );
}

/** For a page whose first answer has yet to come. */
export function Awaiting({ connection }: { connection: Connection }): JSX.Element {
  return connection.reach.value === "offline" ? (
    <Notice
      kind="offline"
      title="The server does not answer"
      detail={`${sentence(connection.failure.value)} This page keeps trying.`}
    />
  ) : (
    <Notice kind="loading" title="Loading" />
  );
}

export function StaleBanner({ connection }: { connection: Connection }): JSX.Element | null {
  return connection.reach.value === "offline" ? (
    <Banner tone="bad">The server does not answer. This is what it last said.</Banner>
  ) : null;
}
