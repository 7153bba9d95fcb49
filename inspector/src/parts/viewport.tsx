// The canvas, its loop and its controls.
import { useSignal, type Signal } from "@preact/signals";
import { Scan } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { plural, sentence } from "../format";
import { isDark, overlays } from "../model/preferences";
import type { Viewer } from "../model/viewer";
import { Stage, type Direction } from "../stage/stage";
import { Choice, IconButton, Toggle } from "./buttons";
import { Notice } from "./notice";

const panelIntervalMs = 150;
/** A pointer that has moved further was turning the camera. */
const maxClickPixels = 4;

function directionOf(viewer: Viewer): Direction {
  return {
    contacts: overlays.contacts.peek(),
    joints: overlays.joints.peek(),
    sensors: overlays.sensors.peek(),
    sleep: overlays.sleep.peek(),
    shadows: overlays.shadows.peek(),
    isDark: isDark.peek(),
    selected: viewer.selected.peek(),
    follows: viewer.follows.peek(),
    cutaway: viewer.cutaway.peek(),
  };
}

/** Returns the function that stops it. */
function startLoop(viewer: Viewer, pin: HTMLElement, figures: Signal<string>): () => void {
  let lastMs = 0;
  let told = { atMs: 0, revision: NaN };
  const picture = (nowMs: number): void => {
    request = requestAnimationFrame(picture);
    const { stage } = viewer;
    const sight = viewer.look();
    if (stage?.draw(sight, directionOf(viewer), Math.min((nowMs - lastMs) / 1000, 0.25))) {
      const pose = stage.scenery.poses.get(viewer.selected.peek());
      const place = pose && stage.project(pose.position);
      pin.hidden = !place;
      pin.style.translate = place ? `${place.x}px ${place.y}px` : "";
      const shapes = stage.scenery.shapes.length;
      figures.value = `${plural(shapes, "shape")} · ${plural(stage.drawCalls, "draw call")}`;
    }
    lastMs = nowMs;
    const isNew = sight?.revision !== told.revision || sight.state !== viewer.drawn.peek()?.state;
    if (sight && isNew && nowMs > told.atMs + panelIntervalMs) {
      told = { atMs: nowMs, revision: sight.revision };
      viewer.drawn.value = { state: sight.state };
    }
  };
  let request = requestAnimationFrame(picture);
  return () => cancelAnimationFrame(request);
}

function onKey(viewer: Viewer, event: KeyboardEvent): void {
  const rig = viewer.stage?.rig;
  const actions: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => rig?.orbit(-0.1, 0, 1),
    ArrowRight: () => rig?.orbit(0.1, 0, 1),
    ArrowUp: () => rig?.orbit(0, -0.1, 1),
    ArrowDown: () => rig?.orbit(0, 0.1, 1),
    "+": () => rig?.orbit(0, 0, 0.85),
    "=": () => rig?.orbit(0, 0, 0.85),
    "-": () => rig?.orbit(0, 0, 1 / 0.85),
    f: () => viewer.stage?.frame("selection"),
    n: () => viewer.selectNext(1),
    p: () => viewer.selectNext(-1),
    Escape: () => (viewer.selected.value = 0),
  };
  const action = actions[event.key];
  // A player's controls have had it first.
  if (action && !event.defaultPrevented && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
}

function Toolbar({ viewer }: { viewer: Viewer }): JSX.Element {
  const showAll = (): void => {
    viewer.follows.value = false;
    viewer.stage?.frame("all");
  };
  return (
    <div class="toolbar">
      <Choice
        label="Camera"
        value={viewer.follows.value}
        options={[
          [false, "Orbit"],
          [true, "Follow"],
        ]}
        onChange={(follows) => viewer.follow(follows)}
      />
      <div class="segments">
        <IconButton icon={Scan} label="Show all" onClick={showAll} />
      </div>
      <span class="spacer" />
      <div class="segments" role="group" aria-label="Overlays">
        <Toggle value={overlays.contacts} label="Contacts" hint="Their points and normals" />
        <Toggle value={overlays.joints} label="Joints" hint="Their anchors" />
        <Toggle value={overlays.sensors} label="Sensors" hint="Their shapes" />
        <Toggle value={overlays.sleep} label="Sleep" hint="Sleeping bodies are grey" />
        <Toggle value={viewer.cutaway} label="Cutaway" hint="Walls and roofs are cut off" />
        <Toggle value={overlays.shadows} label="Shadows" hint="Off is quicker" />
      </div>
    </div>
  );
}

function PinLabel({ viewer, culprit }: { viewer: Viewer; culprit?: number }): JSX.Element {
  const id = viewer.selected.value;
  const name = viewer.drawn.value?.state.body(id)?.name ?? "";
  return (
    <span class={id === culprit ? "culprit" : ""}>
      {id === culprit && "Culprit: "}#{id} {name}
    </span>
  );
}

export function Viewport(props: {
  viewer: Viewer;
  /** Of a desync. The camera starts at it. */
  culprit?: number;
  /** Notices and banners, which lie over the picture. */
  children?: ComponentChildren;
}): JSX.Element {
  const { viewer } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const pin = useRef<HTMLDivElement>(null);
  const pressedAt = useRef({ x: 0, y: 0 });
  const figures = useSignal("");
  const failure = useSignal<unknown>(undefined);
  useLayoutEffect(() => {
    if (!canvas.current || !pin.current) {
      return;
    }
    viewer.canvas = canvas.current;
    try {
      viewer.stage = new Stage(canvas.current, () => (viewer.cutaway.value = true));
      viewer.stage.frame(viewer.selected.peek() ? "selection" : "all");
    } catch (error) {
      failure.value = error;
    }
    const stopLoop = startLoop(viewer, pin.current, figures);
    return () => {
      stopLoop();
      viewer.stage?.dispose();
    };
  }, [viewer, figures, failure]);
  const onClick = ({ offsetX: x, offsetY: y }: MouseEvent): void => {
    if (Math.hypot(x - pressedAt.current.x, y - pressedAt.current.y) <= maxClickPixels) {
      viewer.selected.value = viewer.stage?.pick(x, y) ?? 0;
    }
  };
  return (
    <div class="viewport">
      <canvas
        ref={canvas}
        tabIndex={0}
        role="application"
        aria-label="3D view. Arrows turn it, plus and minus zoom, N and P select the next and previous body, and F goes to it."
        onPointerDown={(event) => (pressedAt.current = { x: event.offsetX, y: event.offsetY })}
        onClick={onClick}
        onKeyDown={(event) => onKey(viewer, event)}
      />
      <div class="pin" ref={pin} hidden>
        <PinLabel viewer={viewer} culprit={props.culprit} />
      </div>
      <Toolbar viewer={viewer} />
      <div class="over">
        {props.children}
        {!!failure.value && (
          <Notice kind="error" title="The 3D view needs WebGL 2" detail={sentence(failure.value)} />
        )}
      </div>
      <span class="figures">{figures}</span>
    </div>
  );
}
