// A pipeline as the controls edit it, and as the engine and links spell it.

export interface Pass {
  name: string;
  count?: number;
  /** Left out, the pass visits every loop. */
  loop?: string;
}

export function spellPipeline(passes: readonly Pass[]): string {
  const spell = ({ name, count, loop }: Pass) => {
    const parameters = count === undefined ? [] : [`count=${count}`];
    if (loop !== undefined) parameters.push(`loop=${/^[\w.$-]+$/.test(loop) ? loop : `"${loop}"`}`);
    return parameters.length > 0 ? `${name}<${parameters.join(";")}>` : name;
  };
  return passes.map(spell).join(",");
}

/** Reads what `spellPipeline` wrote. */
export function readPipeline(text: string): Pass[] {
  const passes = text.matchAll(/([\w-]+)(?:<(?:count=(\d+);?)?(?:loop=(?:"([^"]*)"|([^>]*)))?>)?/g);
  return Array.from(passes, ([, name = "", count, quoted, bare]) => ({
    name,
    count: count === undefined ? undefined : Number(count),
    loop: quoted ?? bare,
  }));
}
