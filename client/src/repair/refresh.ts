import { analyze } from '@millrace/shared/analysis';
import type { Id } from '@millrace/shared/document';
import type { Description } from '@millrace/shared/metadata';
import { driftsIn, isNeeded, listedChanges, removalsIn, repairDrift, sentenceOf } from '@millrace/shared/repair';
import { listOf } from '@millrace/shared/wording';
import { GitCompareArrows } from 'lucide-react';
import type { UserCommand } from '../shell/commands.ts';
import { reinitialize } from '../state/discovery.ts';
import { edit, refreshMetadata, revalidate, useDesigner } from '../state/index.ts';
import { toast } from '../ui/index.ts';
import { showRepair } from './dialogs.tsx';
import { scratchEnvironment } from './scratch-environment.ts';

function takeOrReview(id: Id, description: Description): void {
  const { history, environment, analysis } = useDesigner.getState();
  const answers = new Map([[analysis.components.get(id)?.questionKey ?? '', { description }]]);
  const drifts = driftsIn(history.present, analyze(history.present, scratchEnvironment(environment, answers)));
  const drift = drifts.find((each) => each.analysis.id === id);
  if (!drift) edit(reinitialize(id, description));
  else if (removalsIn(drift).some((removal) => removal.guess || isNeeded(removal)))
    showRepair({ dialog: 'drift', answers });
  else if (edit(repairDrift([drift])))
    toast(`${drift.subject}: ${listOf(listedChanges(drift).map((change) => sentenceOf(drift, change)))}.`);
}

/** Reads a component's columns again. Where one that is needed has gone, or may have been renamed, the user decides. */
export const refreshOrReview = (id: Id): Promise<void> =>
  refreshMetadata(id, (description) => takeOrReview(id, description));

export const repairCommands = {
  reviewDrift: {
    label: 'Review changed tables and files…',
    icon: GitCompareArrows,
    isEnabled: ({ file }) => file !== undefined,
    run() {
      revalidate();
      showRepair({ dialog: 'drift' });
    },
  },
} satisfies Record<string, UserCommand>;
