import type { Place } from '@millrace/shared/analysis';
import {
  type PointerEvent,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
} from 'react';
import { isWithin, useEditing } from '../context.ts';
import { ColumnList, type Viewport } from './column-list.tsx';
import { Lines } from './lines.tsx';
import styles from './mapping.module.css';
import { across, type Bank, banks, type End, type Link, type MappingModel, type Pair } from './model.ts';
import { useDrag } from './use-drag.ts';

interface Props {
  readonly model: MappingModel;
  readonly visible: Readonly<Record<Bank, readonly End[]>>;
}

/** By id, since the ends are made anew after each edit. It is a new object for each choice. */
export type Selection = Readonly<Partial<Record<Bank, string>>>;

const unscrolled: Viewport = { top: 0, height: 0 };

/** The two lists, and the lines between them. */
export function Board({ model, visible }: Props): ReactElement {
  const { analysis, focus, change, attendTo, trace } = useEditing();
  const hintId = useId();
  const lists = { left: useRef<HTMLDivElement>(null), right: useRef<HTMLDivElement>(null) };
  const [viewports, setViewports] = useState({ left: unscrolled, right: unscrolled });
  const [selection, setSelection] = useState<Selection>({});
  /** The side of the selected column that waits for its partner. */
  const [held, setHeld] = useState<Bank>();

  const linksOf = useMemo(() => {
    const byEnd = new Map<End, Link[]>();
    for (const link of model.links)
      for (const bank of banks) byEnd.set(link[bank], [...(byEnd.get(link[bank]) ?? []), link]);
    return byEnd;
  }, [model]);
  const selected = (bank: Bank): End | undefined => model.ends[bank].find(({ id }) => id === selection[bank]);
  const selectedLink = model.links.find((link) => banks.every((bank) => link[bank].id === selection[bank]));

  function attend(areas: readonly Place[]): void {
    const problem = analysis.diagnostics.find(({ place }) => areas.every((area) => isWithin(place, area)));
    if (problem) attendTo(problem.place);
    trace(Object.assign({}, ...areas));
  }

  function selectPair(pair: Pair): void {
    setSelection({ left: pair.left.id, right: pair.right.id });
    setHeld(undefined);
    attend(banks.map((bank) => model.placeOf(bank, pair[bank].id)));
  }

  function select(bank: Bank, end: End): void {
    const link = linksOf.get(end)?.[0];
    if (held === across(bank)) setSelection({ ...selection, [bank]: end.id });
    else if (link) selectPair(link);
    else {
      setSelection({ [bank]: end.id });
      setHeld(undefined);
      attend([model.placeOf(bank, end.id)]);
    }
  }

  function join(bank: Bank, end: End, other: End): void {
    const pair = bank === 'left' ? { left: end, right: other } : { left: other, right: end };
    change(model.map([pair]));
    selectPair(pair);
  }

  function activate(bank: Bank, end: End): void {
    const partner = held === across(bank) && selected(held);
    if (partner) join(bank, end, partner);
    else {
      setSelection({ ...selection, [bank]: end.id });
      setHeld(bank);
    }
    lists[across(bank)].current?.focus();
  }

  const follow = useEffectEvent((place: Place): void => {
    for (const bank of [across(model.externalBank), model.externalBank]) {
      const end = model.ends[bank].find(({ id }) => isWithin(place, model.placeOf(bank, id)));
      const link = end && linksOf.get(end)?.[0];
      if (end) setSelection(link ? { left: link.left.id, right: link.right.id } : { [bank]: end.id });
    }
    setHeld(undefined);
  });
  useEffect(() => {
    if (focus) follow(focus);
  }, [focus]);

  const { drag, startDrag } = useDrag(model, join);

  function press(bank: Bank, end: End, event: PointerEvent): void {
    if (event.button !== 0) return;
    if (held === across(bank)) activate(bank, end);
    else {
      select(bank, end);
      startDrag(bank, end, event);
    }
  }

  const list = (bank: Bank): ReactElement => (
    <ColumnList
      ref={lists[bank]}
      bank={bank}
      title={model.titles[bank]}
      ends={visible[bank]}
      linksOf={linksOf}
      selection={selection}
      target={drag?.bank === across(bank) ? drag.over : undefined}
      hintId={hintId}
      onViewport={(viewport) => setViewports((current) => ({ ...current, [bank]: viewport }))}
      onPress={(end, event) => press(bank, end, event)}
      onSelect={(end) => select(bank, end)}
      onActivate={(end) => activate(bank, end)}
      onUnmap={(end) => change(model.unmap(linksOf.get(end) ?? []))}
      onCross={() => lists[across(bank)].current?.focus()}
      onCancel={held && (() => setHeld(undefined))}
    />
  );
  return (
    <>
      <div className={styles.board} data-dragging={drag && true}>
        {list('left')}
        <Lines
          links={model.links}
          visible={visible}
          viewports={viewports}
          selected={selectedLink}
          drag={drag}
          onSelect={selectPair}
          onRemove={(link) => change(model.unmap([link]))}
        />
        {list('right')}
      </div>
      <p id={hintId} className={styles.hint} aria-live="polite">
        {held
          ? `Choose the partner of ${selected(held)?.name} and press Enter. Escape cancels.`
          : 'Drag a column onto its partner, or press Enter on each. Delete removes a mapping.'}
      </p>
    </>
  );
}
