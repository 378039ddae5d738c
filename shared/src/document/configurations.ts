import * as z from 'zod';
import { foreign, idSchema } from './common.ts';

/** `windows` is a registry entry or an INI file, which can be imported and exported but not read. */
export const configurationKinds = ['file', 'environment', 'table', 'parent', 'windows'] as const;

/** A place outside the package that gives its properties their values, each time it is opened for a run. */
export const configurationSchema = z.strictObject({
  name: z.string(),
  kind: z.enum(configurationKinds),
  /** The file's path from the package, the table's name, or the name of the environment's or the caller's variable. */
  source: z.string(),
  /** `source` names an environment variable, which holds the real source. For a table: `"connection";"table";"filter";`. */
  indirect: z.boolean().optional(),
  /** Of a table, unless it is indirect. */
  connection: idSchema.optional(),
  filter: z.string().optional(),
  /** What a variable sets, as SSIS's property path. A file or a table gives a path with each value. */
  target: z.string().optional(),
  /** When its source is missing, the package runs without it. */
  optional: z.boolean().optional(),
  /** Other packages read it too, so it may name things that this one lacks. */
  shared: z.boolean().optional(),
  disabled: z.boolean().optional(),
  foreign,
});
export type Configuration = z.infer<typeof configurationSchema>;

export const configurationSettings = {
  /** In the order in which they are applied, except that those of the kind `parent` come last. */
  configurations: z.array(configurationSchema).optional(),
  /** None of them is applied. The opposite of SSIS's EnableConfig. */
  disableConfigurations: z.boolean().optional(),
};
type Configured = z.infer<z.ZodObject<typeof configurationSettings>>;

/** A file or a table holds many values, each with its own path. */
export const holdsPaths = ({ kind }: Pick<Configuration, 'kind'>): boolean => kind === 'file' || kind === 'table';

/** Those that are switched on, in the order in which they are applied. */
export const configurationsInForce = ({ configurations = [], disableConfigurations }: Configured): Configuration[] =>
  configurations
    .filter(({ disabled }) => !disabled && !disableConfigurations)
    .sort((a, b) => Number(a.kind === 'parent') - Number(b.kind === 'parent'));
