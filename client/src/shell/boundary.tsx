import { Bug } from 'lucide-react';
import { Component, type ReactNode, Suspense } from 'react';
import { messageOf } from '../state/index.ts';
import { Button, EmptyState } from '../ui/index.ts';

/** Keeps a pane that is still loading, or that has failed, from taking the rest of the designer with it. */
export class Boundary extends Component<{ readonly children: ReactNode }, { readonly fault?: string }> {
  override state: { readonly fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.fault === undefined) return <Suspense>{this.props.children}</Suspense>;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <EmptyState icon={Bug} title="This part of the designer failed" action={reload}>
        {this.state.fault}
      </EmptyState>
    );
  }
}
