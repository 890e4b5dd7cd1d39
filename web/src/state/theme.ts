import { effect, signal } from "@preact/signals";
import type { Theme } from "../engine/protocol";
import { withStorage } from "./storage";

const STORAGE_KEY = "loopscope-theme-v1";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function preferred(): Theme {
  const chosen = withStorage("localStorage", (storage) => storage.getItem(STORAGE_KEY));
  return (chosen ? chosen === "dark" : systemIsDark.matches) ? "dark" : "light";
}

export const theme = signal(preferred());

export function switchTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  withStorage("localStorage", (storage) => storage.setItem(STORAGE_KEY, theme.value));
}

systemIsDark.addEventListener("change", () => {
  theme.value = preferred();
});
effect(() => {
  document.documentElement.dataset.theme = theme.value;
});
