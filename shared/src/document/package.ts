import * as z from 'zod';
import { foreign, type Id, idSchema, propertiesSchema, propertyExpressions } from './common.ts';
import { componentSchema } from './component.ts';
import { configurationSettings } from './configurations.ts';
import { connectionSchema } from './connection.ts';
import { constraintSchema, noteSchema, taskIdsWhere } from './control-flow.ts';
import { automaticConcurrency, checkpointsSchema, executableSettings, retrySchema } from './executable.ts';
import { logProviderSettings } from './logging.ts';
import { formatVersion } from './migrations/index.ts';
import { hasShallowContainers, nestingLimits } from './nesting.ts';
import { parameterSchema, variableSchema } from './variables.ts';

export const packageExtension = '.mill.json';

const portRefSchema = z.strictObject({ component: idSchema, port: z.string() });
export type PortRef = z.infer<typeof portRefSchema>;

const pathSchema = z.strictObject({ from: portRefSchema, to: portRefSchema, foreign });
export type Path = z.infer<typeof pathSchema>;

export const taskSchema = z.strictObject({
  kind: z.string(),
  name: z.string(),
  /** The task that contains it. */
  parent: idSchema.optional(),
  ...executableSettings,
  /** Whether all of the constraints that lead to it must hold, which is the default, or any one. */
  waitsFor: z.enum(['all', 'any']).optional(),
  retry: retrySchema.optional(),
  /** One of the package's connection managers, or of the workspace's. */
  connection: idSchema.optional(),
  properties: propertiesSchema.optional(),
  propertyExpressions,
  components: z.record(idSchema, componentSchema).default({}),
  paths: z.record(idSchema, pathSchema).default({}),
  foreign,
});
export type Task = z.infer<typeof taskSchema>;

export const dataFlowKind = 'dataFlow';

const positionSchema = z.strictObject({ x: z.number(), y: z.number() });
export type Position = z.infer<typeof positionSchema>;

/** Within a container, a position counts from the container's top left corner. Containers and notes have a size. */
const boxSchema = positionSchema.extend({ width: z.number().optional(), height: z.number().optional() });
export type Box = z.infer<typeof boxSchema>;

/** What the user chose, and nothing that can be derived. A package takes its name from its file. */
export const packageSchema = z.strictObject({
  formatVersion: z.literal(formatVersion),
  ...executableSettings,
  /** How many tasks may run side by side. 1 unless set. */
  maxConcurrentExecutables: z.union([z.literal(automaticConcurrency), z.int().min(1)]).optional(),
  checkpoints: checkpointsSchema.optional(),
  ...configurationSettings,
  ...logProviderSettings,
  propertyExpressions,
  /** What an imported package says of itself, by the name of a `System::` variable: `PackageID`, `VersionBuild`. */
  systemValues: z.record(z.string(), z.string()).optional(),
  connections: z.record(idSchema, connectionSchema).default({}),
  parameters: z.record(idSchema, parameterSchema).default({}),
  variables: z.record(idSchema, variableSchema).default({}),
  tasks: z
    .record(idSchema, taskSchema)
    .refine(hasShallowContainers, `Containers are nested more than ${nestingLimits.containers} deep`),
  constraints: z.record(idSchema, constraintSchema).default({}),
  notes: z.record(idSchema, noteSchema).default({}),
  /** By component, task or note id. It stands apart, so that moving a box changes one line. */
  layout: z.record(idSchema, boxSchema).default({}),
  foreign,
});
export type PackageDocument = z.infer<typeof packageSchema>;

/** `millrace.json`: what the packages of a workspace share. */
export const workspaceSchema = z.strictObject({
  formatVersion: z.literal(formatVersion),
  connections: z.record(idSchema, connectionSchema).default({}),
  parameters: z.record(idSchema, parameterSchema).default({}),
});
export type WorkspaceDocument = z.infer<typeof workspaceSchema>;

export const emptyWorkspace: WorkspaceDocument = { formatVersion, connections: {}, parameters: {} };

/** A package with one empty data flow. */
export const newPackage = (): PackageDocument => ({
  formatVersion,
  connections: {},
  parameters: {},
  variables: {},
  tasks: { 'data-flow': { kind: dataFlowKind, name: 'Data Flow', components: {}, paths: {} } },
  constraints: {},
  notes: {},
  layout: {},
});

export const dataFlowIds = (document: PackageDocument): Id[] =>
  taskIdsWhere(document, ({ kind }) => kind === dataFlowKind);

/** The id of the data flow that holds a component, a path or a note. */
export const flowIdOf = (document: PackageDocument, id: Id): Id | undefined =>
  Object.entries(document.tasks).find(
    ([taskId, { kind, components, paths }]) =>
      Object.hasOwn(components, id) ||
      Object.hasOwn(paths, id) ||
      (kind === dataFlowKind && document.notes[id]?.parent === taskId),
  )?.[0];
