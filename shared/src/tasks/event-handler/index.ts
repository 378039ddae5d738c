import * as z from 'zod';
import { eventHandlerKind, eventNames } from '../../document/index.ts';
import { field } from '../../fields/index.ts';
import { defineTask } from '../definition.ts';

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
      label: 'Pass the event on',
      help: 'What System::Propagate starts as. An error that is not passed on does not count against the containers around.',
    }),
  }),
});
