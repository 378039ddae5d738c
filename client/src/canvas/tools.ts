import type { ComponentDefinition, Role } from '@millrace/shared/components';
import { create } from 'zustand';
import { useDesigner } from '../state/index.ts';
import { hasEveryWord } from '../ui/index.ts';
import { addComponent, type Placement } from './adding.ts';

/** An entry of the toolbox: one kind of component, or a family from which the user then chooses. */
export interface Tool extends Pick<ComponentDefinition, 'title' | 'summary' | 'icon' | 'role'> {
  readonly question?: string;
  readonly members: readonly ComponentDefinition[];
}

/** The long list comes last, so that both ends of a flow are in sight in the toolbox. */
export const roleHeadings: Record<Role, string> = {
  source: 'Sources',
  destination: 'Destinations',
  transform: 'Transforms',
};

export function allTools(): Tool[] {
  const { components } = useDesigner.getState().environment;
  return components.flatMap((definition): Tool[] => {
    const { family } = definition;
    if (!family) return [{ ...definition, members: [definition] }];
    const members = components.filter((each) => each.family?.title === family.title);
    return members[0] === definition ? [{ ...family, role: 'transform', members }] : [];
  });
}

/** Those with every word in their title or, failing that, in their title and summary. */
export function matching<Entry extends Pick<Tool, 'title' | 'summary'>>(
  entries: readonly Entry[],
  query: string,
): Entry[] {
  const byTitle = entries.filter(({ title }) => hasEveryWord(title, query));
  return byTitle.length > 0
    ? byTitle
    : entries.filter(({ title, summary }) => hasEveryWord(`${title} ${summary}`, query));
}

/** The family that has been dropped, until the user has chosen a member. */
export const usePendingTool = create<{ tool?: Tool; placement?: Placement }>(() => ({}));

export function applyTool(tool: Tool, placement?: Placement): void {
  const [only, ...others] = tool.members;
  if (only && others.length === 0) addComponent(only, placement);
  else usePendingTool.setState({ tool, placement });
}
