import { useEffect, useState } from "preact/hooks";

/** Loads a part of the embed once it is needed. If that fails, the embed goes on without it. */
export function useLazy<T>(load: () => Promise<T>, isNeeded: boolean): T | undefined {
  const [loaded, setLoaded] = useState<T>();
  useEffect(() => {
    if (isNeeded && !loaded) load().then(setLoaded, console.error);
  }, [isNeeded]);
  return loaded;
}
