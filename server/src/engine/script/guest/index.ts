/**
 * The functions of this folder enter the sandbox as their own source text. So each one imports nothing but types,
 * and is handed whatever else it needs.
 */
import { comparisonsName, withOwnComparisons } from '../comparisons.ts';
import type { Setup } from '../protocol.ts';
import { defineComparisons, mendAsUintN } from './bigints.ts';
import { defineCodecs } from './codecs.ts';
import { defineConsole, show } from './console.ts';
import { defineDecimal } from './decimal.ts';
import { objectCodec } from './objects.ts';
import { recordType } from './records.ts';
import { startRuntime } from './runtime.ts';
import { temporalWriter } from './temporal.ts';

/** A function as an expression that stands alone. Under tsx, its source has calls of a helper that names functions. */
export const sourceOf = (fn: (...parameters: never[]) => unknown): string => `((__name) => ${fn})((fn) => fn)`;

export const runtimeCode = (setup: Setup): string => `'use strict';
(outside, module) => {
  ${sourceOf(mendAsUintN)}();
  Object.defineProperty(globalThis, '${comparisonsName}', { value: ${sourceOf(defineComparisons)}() });
  const show = ${sourceOf(show)};
  globalThis.Decimal = ${sourceOf(defineDecimal)}();
  globalThis.console = ${sourceOf(defineConsole)}(outside, show);
  const codecOf = ${sourceOf(defineCodecs)}(Decimal, ${sourceOf(temporalWriter)}, ${sourceOf(objectCodec)}, show);
  return ${sourceOf(startRuntime)}(${JSON.stringify(setup)}, outside, module, ${sourceOf(recordType)}, codecOf);
}`;

/** Wraps a compiled script without moving its lines. A lifecycle function counts even if `export` was forgotten. */
export function moduleCode(compiled: string, lifecycle: readonly string[]): string {
  const declared = lifecycle.map((name) => `${name}: typeof ${name} === 'undefined' ? undefined : ${name}`);
  return `(function (exports, require) {${withOwnComparisons(compiled)}\n;return { ${declared.join(', ')} };})`;
}
