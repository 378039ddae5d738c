import type { ComponentAnalysis, Diagnostic, Place } from '@millrace/shared/analysis';
import type { ComponentEditor } from '@millrace/shared/editing';
import { createContext, use } from 'react';

export type Change = (component: ComponentEditor) => void;

export interface Editing {
  readonly analysis: ComponentAnalysis;
  /** What the user asked to see: a new object each time. */
  readonly focus: Place | undefined;
  /** Edits the component. A refusal is shown to the user. */
  change(change: Change): void;
  /** Scrolls to a place on the present tab. */
  highlight(place: Place): void;
  /** Brings the problem at this place, if there is one, to the front of the problem card. */
  attendTo(place: Place): void;
  /** Lights the way of the column at this place, if there is one, on the canvas. */
  trace(place: Place): void;
}

export const EditingContext = createContext<Editing | undefined>(undefined);

export function useEditing(): Editing {
  const editing = use(EditingContext);
  if (!editing) throw new Error('This control belongs inside the Advanced Editor.');
  return editing;
}

const coordinates = ['side', 'port', 'column', 'externalColumn', 'property'] as const;

/** Whether `place` lies within `area`. An area that is a whole port does not take in the port's columns. */
export function isWithin(place: Place | undefined, area: Place): boolean {
  const given = coordinates.filter((key) => area[key] !== undefined);
  const isPort = area.port !== undefined && area.column === undefined && area.externalColumn === undefined;
  if (!place || given.length === 0 || (isPort && (place.column ?? place.externalColumn) !== undefined)) return false;
  return given.every((key) => place[key] === area[key]);
}

/** The worst problem within an area. */
export function problemWithin({ diagnostics }: ComponentAnalysis, area: Place): Diagnostic | undefined {
  const found = diagnostics.filter(({ place }) => isWithin(place, area));
  return found.find(({ severity }) => severity === 'error') ?? found[0];
}
