import * as z from 'zod';
import { connectionChanges } from './format-2/connections.ts';
import { fileChanges } from './format-2/files.ts';
import { loadChanges } from './format-2/loads.ts';
import { outputChanges } from './format-2/outputs.ts';
import { controlFlowChanges } from './format-3.ts';
import { type Change, storedSchema } from './stored.ts';

/** The first step leads from format 1 to format 2, and so on. Once released, a step never changes. */
const steps: readonly (readonly Change[])[] = [
  [...connectionChanges, ...loadChanges, ...fileChanges, ...outputChanges],
  controlFlowChanges,
];

export const formatVersion = steps.length + 1;

export const formatVersionOf = (json: unknown): unknown => (json as { formatVersion?: unknown } | null)?.formatVersion;

/** Reads what `schema` does, and also a document of any earlier format, which it brings up to date. */
export const migrating = <Document>(schema: z.ZodType<Document>): z.ZodType<Document> =>
  z.preprocess((json, context) => {
    const version = formatVersionOf(json);
    if (typeof version !== 'number' || version >= formatVersion) return json;
    const { data: document, error } = storedSchema.safeParse(json);
    for (const { message, path } of error?.issues ?? []) context.addIssue({ code: 'custom', message, path });
    if (!document) return z.NEVER;
    for (const change of steps.slice(version - 1).flat()) change(document);
    return { ...document, formatVersion };
  }, schema);
