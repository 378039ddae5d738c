import { z } from 'zod';
import { messageOf } from './api.ts';
import { currentFile, openPackage, packageNameOf, useOpening } from './packages.ts';
import { reveal } from './selection.ts';
import { recall, remember } from './storage.ts';
import { useDesigner } from './store.ts';
import { loadWorkspace, useWorkspace } from './workspace.ts';

const lastOpenedKey = (): string => `last-opened:${useWorkspace.getState().name}`;

/** The package that was open last time or, on a first visit, the first. */
function usualPackage(): string | undefined {
  const { packages } = useWorkspace.getState();
  const last = recall(lastOpenedKey(), z.string());
  return packages.find((file) => file === last) ?? packages[0];
}

/** Opens what the address names: `?package=…&component=…`. */
export async function followLocation(): Promise<void> {
  const query = new URLSearchParams(location.search);
  useOpening.setState({ isLoading: true });
  try {
    await loadWorkspace();
  } catch (error) {
    useOpening.setState({ isLoading: false, failure: { message: messageOf(error) } });
    return;
  }
  await openPackage(query.get('package') ?? usualPackage());
  const component = query.get('component');
  if (component && useDesigner.getState().analysis.components.has(component)) reveal({ component });
}

function writeLocation(): void {
  const file = currentFile();
  if (useOpening.getState().isLoading || file === undefined) return;
  const { editing } = useDesigner.getState();
  const search = `?${new URLSearchParams({ package: file, ...(editing && { component: editing }) })}`;
  document.title = `${packageNameOf(file)} · Millrace`;
  if (search === location.search) return;
  const named = new URLSearchParams(location.search).get('package') ?? file;
  history[named === file ? 'replaceState' : 'pushState'](null, '', search);
  remember(lastOpenedKey(), file);
}

/** Keeps the address and the designer in step, in both directions. */
export function startLocation(): void {
  useOpening.subscribe(writeLocation);
  useDesigner.subscribe((state, earlier) => state.editing !== earlier.editing && writeLocation());
  window.addEventListener('popstate', followLocation);
  void followLocation();
}
