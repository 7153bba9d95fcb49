// What the browser remembers. It may refuse to, and then each page starts afresh.
import { computed, effect, signal, type Signal } from "@preact/signals";

function remembered<Value>(
  name: string,
  initial: Value,
  storage = (): Storage => localStorage,
): Signal<Value> {
  const key = `isostep.${name}`;
  const held = signal(initial);
  try {
    const stored: unknown = JSON.parse(storage().getItem(key) ?? "null");
    held.value = typeof stored === typeof initial ? (stored as Value) : initial;
  } catch {
    held.value = initial;
  }
  effect(() => {
    const text = JSON.stringify(held.value);
    try {
      storage().setItem(key, text);
    } catch {
      // It holds until the page is closed.
    }
  });
  return held;
}

/** Only for as long as the tab lives. */
export const token = remembered("token", "", () => sessionStorage);
export const playerName = remembered("playerName", "");

export const overlays = {
  contacts: remembered("contacts", false),
  joints: remembered("joints", true),
  sensors: remembered("sensors", true),
  sleep: remembered("sleep", false),
  shadows: remembered("shadows", true),
};

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkQuery.matches);
darkQuery.addEventListener("change", () => (systemIsDark.value = darkQuery.matches));

/** Empty follows the system. */
export const chosenTheme = remembered<string>("theme", "");
export const isDark = computed(() =>
  chosenTheme.value ? chosenTheme.value === "dark" : systemIsDark.value,
);
effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});

/** A colour of styles/theme.css, for what is drawn on a canvas. */
export function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
