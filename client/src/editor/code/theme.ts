import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import styles from './code.module.css';

const chrome = EditorView.theme({
  '&': { color: 'var(--text)', fontSize: '12px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '18px', fontVariantLigatures: 'none' },
  '.cm-content': { padding: '4px 0', caretColor: 'var(--text)', outline: 'none' },
  '.cm-line': { padding: '0 8px' },
  '.cm-placeholder': { color: 'var(--text-muted)' },
  '.cm-gutters': { background: 'var(--surface-sunken)', color: 'var(--text-muted)', borderColor: 'var(--border)' },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--accent-soft)' },
  '.cm-tooltip': {
    border: '1px solid var(--border)',
    borderRadius: 'var(--radius)',
    background: 'var(--surface-raised)',
    boxShadow: 'var(--shadow)',
    color: 'var(--text)',
    pointerEvents: 'auto',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { padding: '4px', fontFamily: 'var(--font-mono)', maxHeight: '15em' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '3px 6px', borderRadius: '4px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': {
    background: 'var(--accent-soft)',
    color: 'var(--text)',
  },
  '.cm-completionMatchedText': { color: 'var(--accent-text)', fontWeight: '600', textDecoration: 'none' },
  '.cm-completionDetail': { marginLeft: '12px', color: 'var(--text-muted)', fontStyle: 'normal' },
  '.cm-tooltip.cm-completionInfo': { padding: '6px 10px', maxWidth: '260px' },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName, tags.standard(tags.name)], class: styles.keyword },
  { tag: [tags.string, tags.regexp], class: styles.string },
  { tag: [tags.number, tags.bool, tags.null], class: styles.number },
  { tag: tags.comment, class: styles.comment },
]);

export const codeTheme: Extension = [chrome, syntaxHighlighting(colours)];
