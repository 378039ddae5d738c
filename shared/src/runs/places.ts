import type { Id } from '../document/index.ts';

/** A task, a loop's turn (from 1), or the package that a task calls, by its place in the workspace. */
export type Step = Id | number | { readonly call: string };

/** The way from the package that was started to one execution of something within it. Empty for that package itself. */
export type Place = readonly Step[];

export const isTaskStep = (step: Step | undefined): step is Id => typeof step === 'string';
export const isCallStep = (step: Step | undefined): step is { readonly call: string } => typeof step === 'object';

/** Equal for equal places. */
export const keyOf = (place: Place): string => JSON.stringify(place);

/** The ids of the tasks that called the package in which the place lies, outermost first. */
export const callersOf = (place: Place): Id[] =>
  place.filter((step, index): step is Id => isTaskStep(step) && isCallStep(place[index + 1]));

/** An id as a run's record has it. Those of called packages could clash, and so follow their callers'. */
export const recordedId = (place: Place, id: Id): string => [...callersOf(place), id].join('/');

/** Whether `place` is `outer`, or lies within it. */
export const isWithin = (place: Place, outer: Place): boolean => keyOf(place.slice(0, outer.length)) === keyOf(outer);
