/** A workspace path as seen from the folder of a package, which is itself a workspace path. */
export function relativeTo(packageFile: string | undefined, path: string): string {
  const from = packageFile?.split('/').slice(0, -1) ?? [];
  const to = path.split('/');
  const parting = from.findIndex((folder, index) => folder !== to[index]);
  const common = parting < 0 ? from.length : parting;
  return [...from.slice(common).map(() => '..'), ...to.slice(common)].join('/');
}
