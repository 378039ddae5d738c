import type { Preview } from '@millrace/shared/api';
import type { Id } from '@millrace/shared/document';
import type { Run, RunEvent } from '@millrace/shared/runs';
import type { Rulings } from '../runs/restart/doubts.ts';
import type { OpenPackage, RunRequest } from '../runs/run-package.ts';

export interface RunJob extends RunRequest {
  readonly kind: 'run';
  /** From `--set`. */
  readonly settings?: Readonly<Record<string, string>>;
  /** Present to continue the package's last run. */
  readonly resume?: Rulings;
  /** What opening the package had to say. */
  readonly warnings?: readonly string[];
}

export interface PreviewJob extends OpenPackage {
  readonly kind: 'preview';
  readonly file: string;
  readonly componentId: Id;
  readonly output: string;
  readonly rows: number;
}

export type Job = RunJob | PreviewJob;

export type ToChild = Job | { readonly kind: 'cancel' };

/** How a job ends. A run that fails still ends with its record, and `failed` is for one that could not begin. */
export type Ending =
  | { readonly kind: 'ran'; readonly run: Run }
  | { readonly kind: 'previewed'; readonly preview: Preview }
  | { readonly kind: 'failed'; readonly message: string }
  | { readonly kind: 'died'; readonly message: string };

/** In milliseconds. */
export const progressInterval = 100;

/** How long a child that is committing has to stop by itself, in milliseconds. It needs less, unless a disk hangs. */
export const savingPatience = 10_000;

/** What a child says while it runs a package. It says at least `alive` at every interval, unless it is stuck. */
export type Progress =
  | { readonly kind: 'event'; readonly event: RunEvent }
  | { readonly kind: 'secret'; readonly secret: string }
  | { readonly kind: 'alive' };

export type FromChild = Ending | Progress;
