// What a reload of the tab must not lose: the very last address, and the history around it.
import type { Kept } from "./address";
import type { Entry, History } from "./history";
import { readLink, writeOwnLink } from "./link";
import { withStorage } from "./storage";
import { DEFAULT_VIEW } from "./view";

const KEY = "loopscope-reload-v1";
/** Of the entries on each side, in all. Storage holds about five million. */
const MOST_CHARACTERS = 1_000_000;

interface Reload<T> {
  /** A reload asks for the address as it was, which may lag behind. */
  address: string;
  state: Kept | null;
  before: T[];
  after: T[];
}

/** The nearest come first. */
function asLinks(entries: Entry[]): string[] {
  let charactersLeft = MOST_CHARACTERS;
  const kept = entries.filter(({ doc }) => {
    charactersLeft -= doc.work.source.length + (doc.edited?.text.length ?? 0);
    return charactersLeft >= 0;
  });
  return kept.map((entry) => writeOwnLink({ ...entry, view: DEFAULT_VIEW }));
}

export function keepForReload(undoable: History): void {
  const { entries, index } = undoable.state.peek();
  const reload: Reload<string> = {
    address: location.href,
    state: history.state?.link ? null : history.state,
    before: asLinks(entries.slice(0, index).reverse()).reverse(),
    after: asLinks(entries.slice(index + 1)),
  };
  withStorage("sessionStorage", (storage) => storage.setItem(KEY, JSON.stringify(reload)));
}

export function keptForReload(): Reload<Entry> | undefined {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return withStorage("sessionStorage", (storage) => {
    const reload: Reload<string> | null = JSON.parse(storage.getItem(KEY) ?? "null");
    storage.removeItem(KEY);
    // Back from another site is a reload too, if it comes to the entry that was left.
    const isReturn = navigation?.type === "back_forward" && reload?.address === location.href;
    if (!reload || !(navigation?.type === "reload" || isReturn)) return undefined;
    const read = (links: string[]) => links.map((link) => readLink(link, true));
    const state = reload.state ?? history.state;
    return { ...reload, state, before: read(reload.before), after: read(reload.after) };
  });
}
