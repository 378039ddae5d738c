import type { Disposition } from '../document/common.ts';
import { type DataType, dt, unboundedText } from '../types/index.ts';

/** SSIS's ErrorCode for each way in which a value can fail. */
export interface ErrorCodes {
  readonly conversion: number;
  readonly truncation: number;
  readonly signMismatch: number;
  readonly overflow: number;
}

/** SSIS numbers a component's four conversion faults consecutively. */
export const errorCodesFrom = (conversion: number): ErrorCodes => ({
  conversion,
  truncation: conversion + 1,
  signMismatch: conversion + 2,
  overflow: conversion + 3,
});

/** Those of SSIS's Flat File Source, which serve for every kind of file. */
export const fileErrorCodes = errorCodesFrom(-1071607676);

export const oneErrorCode = (code: number): ErrorCodes => ({
  conversion: code,
  truncation: code,
  signMismatch: code,
  overflow: code,
});

/** What becomes of a row whose value is marked. Ignoring leaves NULL for an error, and the shortened value otherwise. */
export interface Guard {
  readonly onError: Disposition;
  readonly onTruncation: Disposition;
  readonly codes: ErrorCodes;
  /** Absent when the whole row is at fault. */
  readonly column?: { readonly name: string; readonly number: number };
}

/** The ids of the columns that explain a redirected row. */
export interface ErrorColumnIds {
  readonly code: string;
  readonly column: string;
  readonly columnName: string;
  readonly value: string;
  readonly reason: string;
}

/** SSIS's two error columns, then the three that say what they mean. */
export const errorColumnKinds: readonly { key: keyof ErrorColumnIds; name: string; type: DataType }[] = [
  { key: 'code', name: 'ErrorCode', type: dt('DT_I4') },
  { key: 'column', name: 'ErrorColumn', type: dt('DT_I4') },
  { key: 'columnName', name: 'ErrorColumnName', type: unboundedText },
  { key: 'value', name: 'ErrorValue', type: unboundedText },
  { key: 'reason', name: 'ErrorReason', type: unboundedText },
];
