export { parseTableSource } from './configurations.ts';
export * from './configured-values.ts';
export * from './export.ts';
export { importNotes, importPackage } from './import.ts';
export { projectParametersIn } from './parameter-names.ts';
export { importProject, projectNotes } from './project.ts';
export * from './property-paths.ts';
export type { FoundSecret } from './report.ts';
export { importLimits } from './xml/parse.ts';
