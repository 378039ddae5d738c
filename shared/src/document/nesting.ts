/** Whatever reads a document recurses, so these keep it far from the end of the stack. */
export const nestingLimits = { json: 500, containers: 100 } as const;

const isContainer = (value: unknown): value is object => typeof value === 'object' && value !== null;

export function isNestedTooDeeply(json: unknown): boolean {
  let level = [json].filter(isContainer);
  for (let depth = 0; depth < nestingLimits.json && level.length > 0; depth++)
    level = level.flatMap((each) => Object.values(each).filter(isContainer));
  return level.length > 0;
}

/** A circle of containers, which a merge can leave, counts once round, and is for analysis to report. */
export function hasShallowContainers(tasks: Readonly<Record<string, { readonly parent?: string }>>): boolean {
  return Object.values(tasks).every(({ parent }) => {
    const around = new Set<string>();
    for (let id = parent; id !== undefined && !around.has(id); id = tasks[id]?.parent)
      if (around.add(id).size > nestingLimits.containers) return false;
    return true;
  });
}
