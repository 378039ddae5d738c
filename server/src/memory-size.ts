/** As a run's memory limit is given: `1GB`, `500 MiB`. */
export const isMemorySize = (text: string): boolean => /^\d+(\.\d+)? ?[KMGT]i?B$/i.test(text);
