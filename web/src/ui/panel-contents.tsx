// What each tab of the details drawer shows.
import type { ReadonlySignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { MapEntry, PlaceInfo, TreeNode } from "../engine/protocol";
import type { Pointed } from "../graph/pointing";
import type { Frame } from "../state/frame";
import { DominatorPanel } from "./DominatorPanel";
import type { LoopChoice } from "./LoopDialog";
import { Name, Prose } from "./Prose";

export interface PanelProps {
  frame: Frame;
  pointed: ReadonlySignal<Pointed | undefined>;
  onShowPlace(place: PlaceInfo): void;
  onChooseLoop(choice: LoopChoice): void;
}

/** A list shows this many rows, and counts the rest. */
const MOST_ROWS = 600;

function Rows<T>({
  of,
  children,
}: {
  of: T[];
  children(item: T, index: number): ComponentChildren;
}) {
  return (
    <>
      {of.slice(0, MOST_ROWS).map(children)}
      {of.length > MOST_ROWS && <li>… and {of.length - MOST_ROWS} more</li>}
    </>
  );
}

const SIGNS = { same: " ", added: "+", removed: "−", skipped: "⋮" };

export function Diff({ frame }: PanelProps) {
  const list = useRef<HTMLOListElement>(null);
  const lines = frame.details?.diff;
  useLayoutEffect(() => {
    if (lines)
      list.current?.querySelector(".added, .removed")?.scrollIntoView({ block: "nearest" });
  }, [lines]);
  return (
    <ol ref={list} class="diff">
      <Rows of={lines ?? []}>
        {({ change, spans }, line) => (
          <li key={line} class={change}>
            {SIGNS[change]}{" "}
            {spans.map(({ text, name, family }, index) => (
              <span key={index} data-name={name} data-family={family}>
                {text}
              </span>
            ))}
          </li>
        )}
      </Rows>
    </ol>
  );
}

export function Edits({ frame }: PanelProps) {
  const edits = frame.details?.edits;
  if (edits?.length === 0) return <p>This step only looks; it changes nothing in the program.</p>;
  return (
    <ol class="plain">
      <Rows of={edits ?? []}>
        {({ kind, text }, index) => (
          <li key={index}>
            <small>{kind.replace("-", " ")}</small> <code>{text}</code>
          </li>
        )}
      </Rows>
    </ol>
  );
}

export function Maps({ frame }: PanelProps) {
  const maps = frame.details?.maps;
  if (maps?.length === 0)
    return <p>Nothing has been copied yet. Cloning fills these maps, and remapping reads them.</p>;
  const list = (entries: MapEntry[]) => (
    <ul class="plain">
      <Rows of={entries}>
        {({ original, copy, removed }) => (
          <li key={copy}>
            <Name name={original} /> →{" "}
            {removed ? (
              <>
                <del>%{copy}</del> (folded)
              </>
            ) : (
              <Name name={copy} />
            )}
          </li>
        )}
      </Rows>
    </ul>
  );
  return (
    <>
      {maps?.slice(0, 20).map(({ tag, blocks, values }) => (
        <div key={tag}>
          <h3>Block map of {tag}</h3>
          {list(blocks)}
          <h3>Value map of {tag}</h3>
          {list(values)}
        </div>
      ))}
      {maps && maps.length > 20 && <p>… and {maps.length - 20} more copies</p>}
    </>
  );
}

interface Fault {
  message: string;
  place?: PlaceInfo | null;
}

function Condition({
  text,
  detail,
  faults,
  onShowPlace,
}: { text: string; detail?: string | null; faults: Fault[] } & Pick<PanelProps, "onShowPlace">) {
  return (
    <li class={faults.length === 0 ? "holds" : "fails"}>
      <strong>{faults.length === 0 ? "✓ Holds:" : "✗ Broken:"}</strong> {text}{" "}
      {detail && <Prose text={detail} />}
      {faults.length > 0 && (
        <ul>
          <Rows of={faults}>
            {({ message, place }, index) => (
              <li key={index} onPointerEnter={() => place && onShowPlace(place)}>
                <Prose text={message} />{" "}
                {place && (
                  <button type="button" class="show" onClick={() => onShowPlace(place)}>
                    Show
                  </button>
                )}
              </li>
            )}
          </Rows>
        </ul>
      )}
    </li>
  );
}

export function Checklist({ frame, onShowPlace }: PanelProps) {
  const run = frame.step && frame.analysis.trace.results[frame.step.result];
  return (
    <>
      {run && (
        <h3>
          {run.transform} on {run.loop === null ? `@${run.function}` : `%${run.loop}`}: {run.status}
        </h3>
      )}
      <ul class="conditions">
        {run?.checklist.map(({ condition, detail, reason }) => (
          <Condition
            key={condition}
            text={condition}
            detail={detail}
            faults={reason ? [{ message: reason.message, place: reason.places[0] }] : []}
            onShowPlace={onShowPlace}
          />
        ))}
      </ul>
      {run?.notes.map((note) => (
        <p key={note}>
          <Prose text={note} />
        </p>
      ))}
    </>
  );
}

export function Invariants({ frame, onShowPlace }: PanelProps) {
  const invariants = frame.details?.invariants?.toSorted(
    (a, b) => Number(a.holds) - Number(b.holds),
  );
  return (
    <>
      <p>A transform may break these on its way. By its last step, all hold again.</p>
      <ul class="conditions">
        {invariants?.map(({ id, statement, breaches }) => (
          <Condition key={id} text={statement} faults={breaches} onShowPlace={onShowPlace} />
        ))}
      </ul>
    </>
  );
}

function Tree({
  nodes,
  children,
}: {
  nodes: TreeNode[];
  children?(name: string): ComponentChildren;
}) {
  return (
    <ul class="plain tree">
      <Rows of={nodes}>
        {({ name, depth }) => (
          <li key={name}>
            <span role="img" aria-label={`Level ${depth}`}>
              {depth > 14 ? `⋯ ${depth} ` : "│ ".repeat(depth - 1)}
            </span>
            <Name name={name} /> {children?.(name)}
          </li>
        )}
      </Rows>
    </ul>
  );
}

export function Trees({ frame, pointed, onChooseLoop }: PanelProps) {
  const trees = frame.details?.trees;
  const { loops = [], irreducible = [] } = trees ?? {};
  return (
    <>
      <p>Both are computed afresh for this step, so they leave out blocks that nothing reaches.</p>
      <h3>Loop forest</h3>
      <Tree nodes={loops}>
        {(header) => (
          <button
            type="button"
            class="show"
            aria-label={`Options for the loop at %${header}`}
            onClick={() => onChooseLoop({ header, side: "after" })}
          >
            Options
          </button>
        )}
      </Tree>
      {irreducible.map((blocks) => (
        <p key={blocks[0]}>
          <Prose
            text={`An irreducible cycle: ${blocks.map((name) => `\`%${name}\``).join(", ")}.`}
          />
        </p>
      ))}
      {trees && (
        <DominatorPanel trees={trees} pointed={pointed}>
          <Tree nodes={trees.dominators} />
        </DominatorPanel>
      )}
    </>
  );
}
