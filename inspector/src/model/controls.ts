// The keyboard and the gamepad, as a player's input.
import { axisMax, type Client } from "isostep";

/** By the key's place, so that they lie together on every layout. */
const keys = {
  right: ["KeyD", "ArrowRight"],
  left: ["KeyA", "ArrowLeft"],
  backward: ["KeyS", "ArrowDown"],
  forward: ["KeyW", "ArrowUp"],
  up: ["KeyE"],
  down: ["KeyQ"],
};
const buttonKeys = ["Space", "ShiftLeft", "KeyX", "KeyC"];
const allKeys = new Set([...Object.values(keys).flat(), ...buttonKeys]);

const deadZone = 0.15;
/** In a gamepad's standard mapping. */
const [leftTrigger, rightTrigger] = [6, 7];

/** A key that a form's control needs is that control's. */
function isForControl(event: KeyboardEvent): boolean {
  const target = event.target instanceof Element ? event.target : document.body;
  const isLetter = event.code.startsWith("Key");
  return target.matches(isLetter ? "input:not([type=range]), select" : "input, select, button, a");
}

export class Controls {
  private readonly held = new Set<string>();

  constructor(
    private readonly client: Client,
    /** Of the camera: anticlockwise from -Z, rad. */
    private readonly yaw: () => number,
    stop: AbortSignal,
  ) {
    const options = { signal: stop, capture: true };
    addEventListener("keydown", (event) => this.press(event), options);
    addEventListener("keyup", (event) => this.release(event.code), options);
    // A button that was clicked would keep the focus, and take the next Space.
    addEventListener(
      "click",
      ({ detail, target }) =>
        detail > 0 && target instanceof Element && target.closest("button")?.blur(),
      { signal: stop },
    );
    // A page that is left hears of no key going up.
    addEventListener("blur", () => this.release(...this.held), { signal: stop });
    document.addEventListener("visibilitychange", () => this.release(...this.held), options);
    const timer = setInterval(() => this.send(), 16);
    stop.addEventListener("abort", () => clearInterval(timer));
  }

  private press(event: KeyboardEvent): void {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (allKeys.has(event.code) && !isShortcut && !isForControl(event)) {
      event.preventDefault();
      this.held.add(event.code);
      this.send();
    }
  }

  private release(...codes: string[]): void {
    codes.forEach((code) => this.held.delete(code));
    this.send();
  }

  private send(): void {
    // Only a secure page has the function.
    const pads = "getGamepads" in navigator && !document.hidden ? navigator.getGamepads() : [];
    const pad = pads.find((each) => each?.connected);
    const stick = (index: number): number => {
      const value = pad?.axes[index] ?? 0;
      return Math.abs(value) < deadZone ? 0 : value;
    };
    const button = (index: number): number => pad?.buttons[index]?.value ?? 0;
    const key = (codes: string[]): number => Number(codes.some((code) => this.held.has(code)));
    const axis = (share: number): number => Math.round(Math.min(Math.max(share, -1), 1) * axisMax);
    const pedals = button(leftTrigger) - button(rightTrigger);
    if (this.client.phase !== "ended") {
      this.client.setInput({
        moveX: axis(key(keys.right) - key(keys.left) + stick(0)),
        moveY: axis(key(keys.up) - key(keys.down)),
        moveZ: axis(key(keys.backward) - key(keys.forward) + (pedals || stick(1))),
        buttons: buttonKeys.reduce(
          (bits, code, bit) =>
            this.held.has(code) || button(bit) > 0.5 ? bits | (1 << bit) : bits,
          0,
        ),
        viewYaw: Math.round((this.yaw() / (2 * Math.PI)) * 65536) & 0xffff,
      });
    }
  }
}
