// Groups the engine's functions into parts, by which jobs call them.

/** One more request is taken to be as bad as this many needless bytes. */
const REQUEST_BYTES = 8000;
const CALLED_PARTS = 44;
/** Of the functions that no job calls, neighbours by name share a part. */
const RARE_PART_BYTES = 32_000;

const countOf = (flags, other, test) =>
  flags.reduce((sum, flag, job) => sum + Number(test(flag, other[job])), 0);

/** What the jobs would download in vain if two groups were one, less the requests saved. */
function costOfJoining(a, b) {
  const needless = (from, to) => from.bytes * countOf(to.jobs, from.jobs, (it, own) => it && !own);
  return (
    needless(a, b) + needless(b, a) - REQUEST_BYTES * countOf(a.jobs, b.jobs, (x, y) => x && y)
  );
}

/** Again and again, the smallest group joins the one that it suits best. */
function joined(groups) {
  while (groups.length > CALLED_PARTS) {
    const smallest = groups.sort((a, b) => b.bytes - a.bytes).pop();
    const costs = groups.map((it) => costOfJoining(it, smallest));
    const best = groups[costs.indexOf(Math.min(...costs))];
    best.jobs = best.jobs.map((it, job) => it || smallest.jobs[job]);
    best.members.push(...smallest.members);
    best.bytes += smallest.bytes;
  }
  return groups;
}

/** Returns lists of functions, without those that every job needs. A profile is a set of functions. */
export function partition(sizes, profiles) {
  const groups = new Map();
  let rareBytes = 0;
  for (const [index, size] of sizes.entries()) {
    const jobs = profiles.map((called) => called.has(index));
    if (!jobs.includes(true)) rareBytes += size;
    const key = jobs.includes(true) ? String(jobs) : Math.floor(rareBytes / RARE_PART_BYTES);
    if (!groups.has(key)) groups.set(key, { jobs, members: [], bytes: 0 });
    groups.get(key).members.push(index);
    groups.get(key).bytes += size;
  }
  const [called, rare] = [true, false].map((isCalled) =>
    [...groups.values()].filter(({ jobs }) => jobs.includes(true) === isCalled),
  );
  const optional = joined(called).filter(({ jobs }) => jobs.includes(false));
  return [...optional, ...rare].map(({ members }) => members);
}
