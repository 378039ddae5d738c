export { databaseDestination } from './destination/index.ts';
export { databaseSource } from './source/index.ts';
export { sqlCommand } from './sql-command/index.ts';
