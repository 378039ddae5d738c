import type { RunQuestions } from '@millrace/shared/api';
import { formatType } from '@millrace/shared/types';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Labelled, TextField } from '../editor/controls/labelled.tsx';
import { abandonStart, runWith, useDesigner, useRuns } from '../state/index.ts';
import { Dialog, Select } from '../ui/index.ts';

type Ruling = 'repeat' | 'skip';

const rulingOptions: { value: Ruling; label: string }[] = [
  { value: 'repeat', label: 'Run it again' },
  { value: 'skip', label: 'Skip it: its work is done' },
];

/** By package, to offer again until the tab closes. It holds no sensitive value. */
const lastTyped = new Map<string | undefined, Record<string, string>>();

const bare = (name: string): string => name.replace('$Package::', '');

function Questions({ parameters, doubts, verb }: RunQuestions & { readonly verb: string }): ReactElement {
  const file = useDesigner((state) => state.file);
  const [values, setValues] = useState(lastTyped.get(file) ?? {});
  const [rulings, setRulings] = useState<ReadonlyMap<string, Ruling>>(new Map());
  const inDoubt = [...new Set(doubts.map(({ name }) => name))];
  const given = parameters.filter(({ name }) => values[name]?.trim());
  const isAnswered =
    parameters.every((each) => each.isOptional || given.includes(each)) && inDoubt.every((name) => rulings.has(name));

  function submit(): void {
    if (!isAnswered) return;
    const valuesOf = (chosen: typeof given): Record<string, string> =>
      Object.fromEntries(chosen.map(({ name }) => [name, values[name] ?? '']));
    const ruled = (ruling: Ruling): string[] => inDoubt.filter((name) => rulings.get(name) === ruling);
    lastTyped.set(file, valuesOf(given.filter(({ sensitive }) => !sensitive)));
    void runWith({ settings: valuesOf(given), rulings: { repeat: ruled('repeat'), skip: ruled('skip') } });
  }

  const reasonsFor = (name: string): string =>
    doubts
      .filter((doubt) => doubt.name === name)
      .slice(0, 5)
      .map(({ turn, reason }) => `${turn ? `For ${turn}, it` : 'It'} ${reason}.`)
      .join(' ');
  const description = [
    doubts.length > 0 && 'Look at what each task left behind, and then say how to go on.',
    parameters.length > 0 && 'What you type is for this run alone, and does not go into the package.',
  ];
  return (
    <Dialog
      title={doubts.length > 0 ? 'Some work may have been done' : 'Required parameters'}
      description={description.filter(Boolean).join(' ')}
      submit={{ label: verb, disabled: !isAnswered }}
      onSubmit={submit}
      onClose={abandonStart}
    >
      {inDoubt.map((name) => (
        <Labelled key={name} label={name} help={reasonsFor(name)}>
          {(id) => (
            <Select
              id={id}
              value={rulings.get(name)}
              options={rulingOptions}
              placeholder="Choose…"
              onChange={(ruling) => setRulings(new Map(rulings).set(name, ruling))}
            />
          )}
        </Labelled>
      ))}
      {parameters.map(({ name, type, description, sensitive, isOptional }) => (
        <TextField
          key={name}
          label={bare(name)}
          help={[formatType(type), description, isOptional && 'Needed only if a called package reads it']
            .filter(Boolean)
            .join(' · ')}
          type={sensitive ? 'password' : 'text'}
          value={values[name] ?? ''}
          onChange={(text) => setValues({ ...values, [name]: text })}
        />
      ))}
    </Dialog>
  );
}

/** Comes between Run or Resume and the run, while there is something that only the user can say. */
export function RunQuestionsDialog(): ReactNode {
  const waiting = useRuns((state) => state.waiting);
  if (!waiting || waiting.on === 'lostRows') return null;
  return <Questions {...waiting.on} verb={waiting.resumes ? 'Resume' : 'Run'} />;
}
