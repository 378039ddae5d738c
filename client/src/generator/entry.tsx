import { Factory } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { create } from 'zustand';
import type { UserCommand } from '../shell/commands.ts';

const Wizard = lazy(async () => ({ default: (await import('./wizard.tsx')).Wizard }));

const useIsOpen = create(() => false);

export const generatorCommands = {
  generatePackages: { label: 'Generate packages…', icon: Factory, run: () => useIsOpen.setState(true) },
} satisfies Record<string, UserCommand>;

export function GeneratorDialog(): ReactNode {
  return (
    useIsOpen() && (
      <Suspense>
        <Wizard onClose={() => useIsOpen.setState(false)} />
      </Suspense>
    )
  );
}
