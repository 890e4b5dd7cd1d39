import { effect, signal } from "@preact/signals";
import type { Theme } from "../engine/protocol";

const STORAGE_KEY = "loopscope-theme-v1";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Browsers may deny a page its storage. The choice then lasts until the page closes. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function preferred(): Theme {
  const chosen = withStorage((storage) => storage.getItem(STORAGE_KEY));
  return (chosen ? chosen === "dark" : systemIsDark.matches) ? "dark" : "light";
}

export const theme = signal(preferred());

export function switchTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem(STORAGE_KEY, theme.value));
}

systemIsDark.addEventListener("change", () => {
  theme.value = preferred();
});
effect(() => {
  document.documentElement.dataset.theme = theme.value;
});
