export { parseConnectionString } from './connections/connection-string.ts';
export * from './export.ts';
export { type ImportedPackage, type ImportOptions, importNotes, importPackage } from './import.ts';
export { type ImportedProject, importProject, type ProjectFile, projectNotes } from './project.ts';
export type { ExportNote, FoundSecret, ImportFault, ImportNote, ReportPlace } from './report.ts';
export { importLimits } from './xml/parse.ts';
