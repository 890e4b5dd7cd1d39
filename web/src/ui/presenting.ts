// The full-screen view for a lecture: one graph, large text and the step's sentence.
import type { Seating } from "../stage/seating";

export function togglePresenting({ isPresenting }: Seating): void {
  isPresenting.value = !isPresenting.value;
  // An iframe may not fill the screen, and a phone cannot. The view then fills the window.
  if (isPresenting.value && document.fullscreenEnabled)
    document.documentElement.requestFullscreen().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}
