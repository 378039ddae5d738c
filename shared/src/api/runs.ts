import * as z from 'zod';
import { packageSchema, parameterSchema } from '../document/index.ts';
import { evaluatedSchema } from '../metadata/index.ts';
import { runSchema } from '../runs/index.ts';
import { focusSchema, type LogPage, type Span, stretchSchema } from '../runs/timeline/index.ts';
import { packageFile as file, nothing, route } from './route.ts';

/** It becomes part of a file's name. */
const id = z.string().regex(/^[\da-f-]{1,64}$/, 'Not the id of a run');

const intendedRun = z.object({
  file,
  document: packageSchema,
  /** The id of the run to continue, which must be the package's latest. */
  resumes: id.optional(),
});

const runQuestionsSchema = z.object({
  /** Required ones that have no value, by qualified name. Only a called package could read one that `isOptional`. */
  parameters: z.array(parameterSchema.extend({ isOptional: z.boolean() })),
  /** The tasks whose outcome in the resumed run is unknown. */
  doubts: z.array(z.object({ name: z.string(), turn: z.string().optional(), reason: z.string() })),
});
export type RunQuestions = z.infer<typeof runQuestionsSchema>;

const runAnswersSchema = z.object({
  /** Values for parameters, as `--set` takes them. They are not stored. */
  settings: z.record(z.string(), z.string()).optional(),
  /** What to do about each doubt, by the task's name. */
  rulings: z.object({ repeat: z.array(z.string()), skip: z.array(z.string()) }).optional(),
});
export type RunAnswers = z.infer<typeof runAnswersSchema>;

export const runRoutes = {
  /** What the user must say before such a run. It refuses if there is nothing to resume. */
  questions: route('POST', '/run/questions', intendedRun, runQuestionsSchema),
  /** Runs the document as the designer has it, and answers at once. Poll `get` for progress. */
  start: route('POST', '/runs', intendedRun.extend(runAnswersSchema.shape), runSchema),
  get: route('GET', '/run', z.object({ id }), runSchema),
  /** Newest first. */
  list: route('GET', '/runs', z.object({ file }), z.object({ runs: z.array(runSchema) })),
  /** Those of `list`, which is too heavy to poll. */
  ids: route('GET', '/runs/ids', z.object({ file }), z.object({ ids: z.array(z.string()) })),
  /** There is no span, and below no page, for a run whose log is not kept. */
  timeline: route(
    'POST',
    '/run/timeline',
    z.object({ id, focus: focusSchema }),
    z.object({ span: z.custom<Span>().optional() }),
  ),
  log: route(
    'POST',
    '/run/log',
    z.object({ id, stretch: stretchSchema }),
    z.object({ page: z.custom<LogPage>().optional() }),
  ),
  /** The design-time values of `Analysis.formulas`, by key, for `Environment.values`. It connects to nothing. */
  evaluate: route(
    'POST',
    '/values',
    z.object({ file, document: packageSchema }),
    z.object({ values: z.record(z.string(), evaluatedSchema) }),
  ),
  cancel: route('POST', '/run/cancel', z.object({ id }), nothing),
};
