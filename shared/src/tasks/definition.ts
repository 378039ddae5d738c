import type * as z from 'zod';
import type { TaskView } from '../analysis/task-view.ts';
import type { ConnectionFamily } from '../connections/index.ts';
import type { Prerequisite } from '../metadata/index.ts';

/** A kind of task: its settings and rules. What it does is in the server's `tasks` folder. */
export interface TaskDefinition<Schema extends z.ZodObject = z.ZodObject, Values = z.output<Schema>> {
  readonly kind: string;
  readonly title: string;
  /** One sentence for the toolbox. */
  readonly summary: string;
  /** A Lucide icon's name, in kebab case. */
  readonly icon: string;
  /** Other tasks can lie within it. */
  readonly isContainer?: boolean;
  /** The families of connection that it accepts, if it needs one. */
  readonly connection?: readonly ConnectionFamily[];
  /** Every member has a default. Those annotated with `field` get a form. */
  readonly properties: Schema;

  /** A few words under its name on the canvas. */
  subtitle?(properties: Values): string | undefined;
  /** The variables that it gives values, apart from those that its assignments name. */
  fills?(properties: Values): readonly string[];
  /** Those that it reads, apart from those that its conditions and assignments name. */
  reads?(properties: Values): readonly string[];
  /** Whether it may create a file of this name, in whatever folder. A later data flow need not find that file yet. */
  createsFile?(view: TaskView<Values>, name: string | undefined): boolean;
  /** What the server should check for it before a run. It is asked only when it has no errors, and its settings are known. */
  prerequisite?(view: TaskView<Values>): Prerequisite | undefined;
  /** The properties that its prerequisite depends on, if not all. The others need not be known. */
  readonly prerequisiteReads?: readonly string[];
  /** Its own rules. Its connection, its property expressions and the types of its properties are checked for it. */
  validate?(view: TaskView<Values>): void;
}

export const defineTask = <Schema extends z.ZodObject>(definition: TaskDefinition<Schema>): TaskDefinition<Schema> =>
  definition;
