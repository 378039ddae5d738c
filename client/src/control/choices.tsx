import { builtInTasks, taskDefinitionOf } from '@millrace/shared/tasks';
import { focusPane, reveal, useDesigner } from '../state/index.ts';
import { type Choice, ComponentIcon } from '../ui/index.ts';
import { addTask } from './actions.ts';
import { fullNameOf, lookOf } from './wording.ts';

/** For the palette: the tasks to go to, and the kinds to add. */
export function taskChoices(): Record<'goTo' | 'add', Choice[]> {
  const { history, file } = useDesigner.getState();
  const isOpen = file !== undefined;
  return {
    goTo: Object.entries(isOpen ? history.present.tasks : {}).map(([id, { kind }]) => ({
      label: fullNameOf(history.present, id),
      icon: <ComponentIcon definition={lookOf(taskDefinitionOf(kind))} size={15} />,
      hint: taskDefinitionOf(kind).title,
      run() {
        reveal({ task: id });
        focusPane('canvas');
      },
    })),
    add: (isOpen ? builtInTasks : []).map((definition) => ({
      label: `Add ${definition.title}`,
      icon: <ComponentIcon definition={lookOf(definition)} size={15} />,
      run: () => addTask(definition.kind),
    })),
  };
}
