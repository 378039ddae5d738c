import { type DataType, dt, unboundedText } from '../types/index.ts';

/** An event handler is a task of this kind. Its `parent` is what it handles events for: the package, if absent. */
export const eventHandlerKind = 'eventHandler';

const [text, integer] = [unboundedText, dt('DT_I4')];

const ofEveryEvent = {
  Cancel: dt('DT_BOOL'),
  EventHandlerStartTime: dt('DT_DBTIMESTAMP'),
  Propagate: dt('DT_BOOL'),
  SourceDescription: text,
  SourceID: dt('DT_WSTR', 38),
  SourceName: dt('DT_WSTR', 255),
  SourceParentGUID: dt('DT_WSTR', 38),
};
const ofMessages = { ErrorCode: integer, ErrorDescription: text };

/** SSIS's events, each with the `System::` variables that only its handler sees. */
const ownVariables = {
  OnError: ofMessages,
  OnTaskFailed: {},
  OnWarning: ofMessages,
  OnInformation: ofMessages,
  OnPreExecute: {},
  OnPostExecute: {},
  OnPreValidate: {},
  OnPostValidate: {},
  OnExecStatusChanged: { ExecutionStatus: integer },
  OnProgress: {
    PercentComplete: integer,
    ProgressCountHigh: integer,
    ProgressCountLow: integer,
    ProgressDescription: text,
  },
  OnQueryCancel: {},
  OnVariableValueChanged: { VariableDescription: text, VariableID: text, VariableName: text, VariableValue: text },
} satisfies Record<string, Record<string, DataType>>;

export type EventName = keyof typeof ownVariables;
export const eventNames = Object.keys(ownVariables) as [EventName, ...EventName[]];

/** By name, without `System::`. */
export const eventVariablesOf = (event: EventName): Record<string, DataType> => ({
  ...ofEveryEvent,
  ...ownVariables[event],
});
