import styles from './script.module.css';
import type { Explanation } from './service.ts';

/** For a tooltip. Column names are in it, so it is set as text. */
export function explanationElement({ signature, help }: Explanation): HTMLElement {
  const element = Object.assign(document.createElement('div'), { className: styles.explanation });
  element.append(Object.assign(document.createElement('code'), { textContent: signature }), help);
  return element;
}
