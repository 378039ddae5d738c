import { Component, type ReactNode, Suspense } from 'react';
import { toast } from './toast.tsx';

interface Props {
  readonly children: ReactNode;
  /** It must take this component off the screen. */
  onClose(): void;
}

/** Around a dialog whose code is fetched when it opens. With the server down that fails, and the designer must not. */
export class LazyDialog extends Component<Props, { readonly hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidCatch(): void {
    this.props.onClose();
    toast('The dialog could not be shown. Check that the server is running, and reload the page.', { kind: 'error' });
  }

  override render(): ReactNode {
    return this.state.hasFailed ? null : <Suspense>{this.props.children}</Suspense>;
  }
}
