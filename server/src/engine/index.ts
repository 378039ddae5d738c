export * from './open-workbench.ts';
export * from './sql.ts';
export * from './workbench.ts';
