import type { ComponentDefinition } from '../definition.ts';
import { databaseDestination } from './destination/index.ts';
import { databaseSource } from './source/index.ts';
import { sqlCommand } from './sql-command/index.ts';

export const databaseComponents: readonly ComponentDefinition[] = [databaseSource, databaseDestination, sqlCommand];
