import { eventHandler, sequence } from '@millrace/shared/tasks';
import { defineRunner } from './runner.ts';

export const sequenceRunner = defineRunner(sequence, ({ control }) => control.runChildren());

export const eventHandlerRunner = defineRunner(eventHandler, ({ control }) => control.runChildren());
