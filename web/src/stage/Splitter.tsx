// The line between two panes, which a pointer or the arrow keys can move.

const KEY_DISTANCE = 24;

interface Props {
  /** Of the pane that it resizes. */
  name: string;
  /** On which side of the line that pane lies. */
  pane: "left" | "right";
  /** The pane's present share of what holds both, and the shares that it may have. */
  share: number;
  limits: [least: number, most: number];
  onResize(share: number): void;
}

export function Splitter({ name, pane, share, limits: [least, most], onResize }: Props) {
  const moveTo = (line: HTMLElement, x: number) => {
    const { left, width } = (line.parentElement ?? line).getBoundingClientRect();
    const fromLeft = (x - left) / width;
    onResize(Math.min(most, Math.max(least, pane === "left" ? fromLeft : 1 - fromLeft)));
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: an `hr` cannot be moved
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={`Width of ${name}`}
      aria-orientation="vertical"
      aria-valuenow={Math.round(100 * share)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) moveTo(currentTarget, clientX);
      }}
      onKeyDown={(event) => {
        const distance = { ArrowLeft: -KEY_DISTANCE, ArrowRight: KEY_DISTANCE }[event.key];
        if (distance === undefined) return;
        event.preventDefault();
        event.stopPropagation();
        moveTo(event.currentTarget, event.currentTarget.getBoundingClientRect().x + distance);
      }}
    />
  );
}
