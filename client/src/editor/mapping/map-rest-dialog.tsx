import type { Id } from '@millrace/shared/document';
import { pairByNearName, pairWithoutAffixes } from '@millrace/shared/repair';
import { type ReactElement, useMemo, useState } from 'react';
import { Button, Checkbox, Dialog, Select, TextInput } from '../../ui/index.ts';
import { useEditing } from '../context.ts';
import { Labelled, Remark } from '../controls/labelled.tsx';
import form from '../form/form.module.css';
import styles from './mapping.module.css';
import type { MappingModel, Pair } from './model.ts';

const rules = [
  { value: 'near', label: 'Near names' },
  { value: 'affixes', label: 'Name, without a prefix or suffix' },
  { value: 'position', label: 'Position' },
] as const;
type Rule = (typeof rules)[number]['value'];

function propose({ ends, links }: MappingModel, rule: Rule, affixes: { prefix: string; suffix: string }): Pair[] {
  const linked = new Set(links.flatMap(({ left, right }) => [left, right]));
  const [lefts, rights] = [ends.left.filter(({ type }) => type), ends.right.filter(({ fillsItself }) => !fillsItself)];
  const [openLefts = [], openRights = []] = [lefts, rights].map((list) => list.filter((end) => !linked.has(end)));
  if (rule === 'position') {
    return lefts.flatMap((left, index) => {
      const right = rights[index];
      return right && !linked.has(left) && !linked.has(right) ? [{ left, right }] : [];
    });
  }
  const pairs =
    rule === 'near' ? pairByNearName(openLefts, openRights) : pairWithoutAffixes(openLefts, openRights, affixes);
  return [...pairs].map(([left, right]) => ({ left, right }));
}

/** Proposes mappings for the unmapped columns, each to accept or refuse. */
export function MapRestDialog({ model, onClose }: { model: MappingModel; onClose(): void }): ReactElement {
  const { change } = useEditing();
  const [rule, setRule] = useState<Rule>('near');
  const [affixes, setAffixes] = useState({ prefix: '', suffix: '' });
  const [refused, setRefused] = useState<readonly Id[]>([]);
  const proposals = useMemo(() => propose(model, rule, affixes), [model, rule, affixes]);
  const accepted = proposals.filter(({ right }) => !refused.includes(right.id));
  const affixInput = (affix: keyof typeof affixes, label: string): ReactElement => (
    <Labelled label={label}>
      {(id) => (
        <TextInput
          id={id}
          value={affixes[affix]}
          onChange={({ target }) => setAffixes({ ...affixes, [affix]: target.value })}
        />
      )}
    </Labelled>
  );
  return (
    <Dialog
      title="Map the remaining columns"
      onClose={onClose}
      onSubmit={() => {
        change(model.map(accepted));
        onClose();
      }}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={accepted.length === 0}>
            Map {accepted.length}
          </Button>
        </>
      }
    >
      <Labelled label="Match by">
        {(id) => <Select<Rule> id={id} value={rule} options={rules} onChange={setRule} />}
      </Labelled>
      {rule === 'affixes' && (
        <div className={form.form}>
          {affixInput('prefix', 'Prefix')}
          {affixInput('suffix', 'Suffix')}
        </div>
      )}
      <div className={styles.proposals}>
        {proposals.map(({ left, right }) => (
          <Checkbox
            key={right.id}
            label={`${left.name} → ${right.name}`}
            checked={!refused.includes(right.id)}
            onChange={(accepts) =>
              setRefused(accepts ? refused.filter((id) => id !== right.id) : [...refused, right.id])
            }
          />
        ))}
        {proposals.length === 0 && <Remark help="This rule pairs none of the unmapped columns." />}
      </div>
    </Dialog>
  );
}
