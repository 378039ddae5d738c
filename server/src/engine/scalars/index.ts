export { carrierOf, literalOf } from './carriers.ts';
export {
  type CompiledScalar,
  type CompiledScalars,
  compileScalars,
  offendingText,
  type ScalarContext,
} from './compile.ts';
export { equalityKey, orderingKey } from './keys.ts';
export { plainFormOf } from './plain-form.ts';
export { type Fault, type FaultKind, type Step, surprise } from './steps.ts';
export { textOf } from './text-of.ts';
