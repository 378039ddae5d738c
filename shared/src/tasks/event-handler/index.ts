import * as z from 'zod';
import { type EventName, eventHandlerKind, eventNames } from '../../document/index.ts';
import { field } from '../../fields/index.ts';
import { defineTask } from '../definition.ts';

/** Each completes "It runs when…". */
export const eventMeanings: Readonly<Record<EventName, string>> = {
  OnError: 'an error is reported',
  OnTaskFailed: 'a task has failed',
  OnWarning: 'a warning is reported',
  OnInformation: 'a message is logged',
  OnPreExecute: 'something is about to run',
  OnPostExecute: 'something has ended, well or not',
  OnPreValidate: 'something is about to be checked',
  OnPostValidate: 'something has been checked',
  OnExecStatusChanged: 'something starts or ends',
  OnProgress: 'a task has succeeded',
  OnQueryCancel: 'something is about to start its work',
  OnVariableValueChanged: 'a variable that raises it changes',
};

/** It is no part of its owner's control flow, and so has no constraints and is not in the toolbox. */
export const eventHandler = defineTask({
  kind: eventHandlerKind,
  title: 'Event handler',
  summary: 'Runs its tasks whenever an event reaches its owner.',
  icon: 'zap',
  isContainer: true,
  properties: z.object({
    event: z.enum(eventNames).default('OnError'),
    propagate: field(z.boolean().default(true), {
      label: 'Propagate: pass the event on',
      help: 'What System::Propagate starts as. An error that is not passed on does not count against the containers around.',
    }),
  }),
});
