export { counted, formatCount, formatDuration } from '@millrace/shared/wording';

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toLocaleString('en', { maximumSignificantDigits: 3 })} ${['B', 'kB', 'MB', 'GB'][power]}`;
}
