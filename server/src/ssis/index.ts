export { exportFiles } from './export-files.ts';
export { folderDestination, importProjects } from './import-projects.ts';
export { exportForDownload, importUploads, reportOn } from './in-workspace.ts';
export { projectsAt } from './projects.ts';
