export { RepairDialogs, showRepair } from './dialogs.tsx';
export { DriftChip } from './drift-chip.tsx';
export { Fixes } from './fixes.tsx';
export { refreshOrReview, repairCommands } from './refresh.ts';
