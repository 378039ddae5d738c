import type { ComponentView } from '../../analysis/component-view.ts';

/** The last step of the connection's path, if it has one. */
export const fileNameOf = ({ connection }: ComponentView): string | undefined =>
  String(connection?.settings.path ?? '')
    .split(/[\\/]/)
    .at(-1) || undefined;
