import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { Configurations } from '../../editor/configurations/configurations.tsx';
import { Pane } from '../../editor/controls/pane.tsx';
import { EditorHeader } from '../../editor/editor-header.tsx';
import { isOfPackage, packageNameOf, useDesigner, useDocument } from '../../state/index.ts';
import { type EditorTab, EditorTabs, expressionsTab, handlersTab, loggingTab } from './editor-tabs.tsx';
import { PackageGeneralTab } from './general-settings.tsx';
import { Problems } from './problems.tsx';

export function PackageEditor({ onClose }: { onClose(): void }): ReactElement {
  const document = useDocument();
  const name = useDesigner(({ file = '' }) => packageNameOf(file));
  const asked = useDesigner(({ focus }) => (focus && isOfPackage(focus) ? focus : undefined));
  const diagnostics = useDesigner(
    useShallow(({ analysis }) => analysis.diagnostics.filter(({ place }) => isOfPackage(place))),
  );
  const tabs: EditorTab[] = [
    { title: 'General', draw: (focus) => <PackageGeneralTab focus={focus} /> },
    expressionsTab(document, undefined),
    handlersTab(document, undefined),
    {
      title: 'Configurations',
      count: document.configurations?.length,
      shows: ({ property }) => property === 'configurations',
      draw: () => (
        <Pane>
          <Configurations />
        </Pane>
      ),
    },
    loggingTab(undefined),
  ];
  return (
    <>
      <EditorHeader definition={{ icon: 'package', role: 'source' }} name={name} subtitle="Package" onClose={onClose} />
      <EditorTabs tabs={tabs} asked={asked} />
      <Problems diagnostics={diagnostics} />
    </>
  );
}
