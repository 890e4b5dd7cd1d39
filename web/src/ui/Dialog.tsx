import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement];
    element?.setAttribute("closedby", "any");
    element?.showModal();
    return () => {
      // A browser that closed it has given the focus back, and the user may have moved on since.
      if (!element?.open) return;
      element.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  // The event of the closing above comes late, when another dialog may have taken this one's place.
  const onClosed = () => dialog.current && onClose();
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClosed}>
      <div class="heading">
        <h2 id={heading}>{title}</h2>
        <button type="button" aria-label="Close" onClick={onClose}>
          ✕
        </button>
      </div>
      {children}
    </dialog>
  );
}
