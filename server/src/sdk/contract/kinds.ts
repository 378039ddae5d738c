// The build fills these interfaces from the kinds' own schemas. See scripts/sdk-types.ts.
import type { GivenProperties } from './values.ts';

/** The properties of each kind of task. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be filled in
export interface TaskKinds {}

/** The properties of each built-in kind of component. */
// biome-ignore lint/suspicious/noEmptyInterface: as above
export interface ComponentKinds {}

/** The settings of each kind of connection. */
// biome-ignore lint/suspicious/noEmptyInterface: as above
export interface ConnectionKinds {}

/** An editor offers these texts, and the compiler takes any, since `const p = { mode: 'upsert' }` holds a `string`. */
export type Suggested<Text> = Text | (string & {});

export type KindIn<Kinds> = Suggested<keyof Kinds & string>;

/** A known kind's properties are checked as the program is compiled, unless `Given` is a dictionary. */
export type PropertiesOf<Kinds, Kind, Given = unknown> = Kind extends keyof Kinds
  ? Kinds[Kind] | (string extends keyof Given ? Given : never)
  : GivenProperties;
