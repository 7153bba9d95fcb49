import { BodyType, type Rotation, type Vector } from "isostep";
import { ChevronLeft, ChevronRight, Focus } from "lucide-preact";
import type { JSX, TargetedEvent } from "preact";

import { words } from "../format";
import type { Viewer } from "../model/viewer";
import { IconButton } from "./buttons";
import { Card, Facts } from "./card";

const lockNames = ["x", "y", "z", "about x", "about y", "about z"];

function short(value: number): string {
  return String(Number(value.toPrecision(6)));
}

/** Each number's tooltip has all its digits. */
function Numbers({ of = { x: 0, y: 0, z: 0 } }: { of?: Vector | Rotation }): JSX.Element {
  const values = [of.x, of.y, of.z, ...("w" in of ? [of.w] : [])];
  return (
    <span class="numbers mono">
      {values.map((value, axis) => (
        <span key={axis} title={String(value)}>
          {Math.abs(value) < 5e-4 ? "0.000" : value.toFixed(3)}
        </span>
      ))}
    </span>
  );
}

function Fields({ viewer }: { viewer: Viewer }): JSX.Element {
  const id = viewer.selected.value;
  const state = viewer.drawn.value?.state;
  const [body, record] = [state?.body(id), state?.bodyRecord(id)];
  if (!body) {
    return (
      <p class="faint">{id ? `There is no body ${id}.` : "Click a body to see its fields."}</p>
    );
  }
  const moving = body.type === BodyType.STATIC ? undefined : record;
  const doing = body.type === BodyType.STATIC ? "" : body.awake ? ", awake" : ", asleep";
  const inertia = moving?.inertia;
  const flags = moving && [
    moving.bullet && "bullet",
    moving.fastSpin && "fast spin",
    !moving.canSleep && "never sleeps",
  ];
  return (
    <Facts
      rows={[
        ["Name", body.name],
        ["Type", words(BodyType[body.type]) + (body.enabled ? doing : ", disabled")],
        ["Position", <Numbers of={body.position} />],
        ["Rotation", <Numbers of={body.rotation} />],
        ["Velocity", <Numbers of={body.linearVelocity} />],
        ["Spin", <Numbers of={body.angularVelocity} />],
        ["Mass", moving && `${short(moving.mass)} kg`],
        ["Centre", moving && <Numbers of={moving.centerOfMass} />],
        ["Inertia", inertia && [inertia.xx, inertia.yy, inertia.zz].map(short).join(", ")],
        ["Damping", moving && `${short(moving.linearDamping)}, ${short(moving.angularDamping)}`],
        ["Gravity", moving && `× ${short(moving.gravityScale)}`],
        ["Locks", moving && lockNames.filter((_, bit) => moving.locks & (1 << bit)).join(", ")],
        ["Flags", flags?.filter(Boolean).join(", ")],
      ]}
    />
  );
}

export function BodyCard({ viewer }: { viewer: Viewer }): JSX.Element {
  const onInput = (event: TargetedEvent<HTMLInputElement>): void => {
    const id = Number(event.currentTarget.value.replace(/\D/g, ""));
    viewer.selected.value = Math.min(id, 2 ** 32 - 1);
  };
  const picker = (
    <span class="row">
      <IconButton icon={ChevronLeft} label="Previous body" onClick={() => viewer.selectNext(-1)} />
      <input
        class="body-id mono"
        inputMode="numeric"
        aria-label="Body id"
        placeholder="id"
        value={viewer.selected.value || ""}
        onInput={onInput}
      />
      <IconButton icon={ChevronRight} label="Next body" onClick={() => viewer.selectNext(1)} />
      <IconButton
        icon={Focus}
        label="Go to the body"
        disabled={!viewer.selected.value}
        onClick={() => viewer.goTo(viewer.selected.value)}
      />
    </span>
  );
  return (
    <Card title="Body" aside={picker}>
      <Fields viewer={viewer} />
    </Card>
  );
}
