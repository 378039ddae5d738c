import * as z from 'zod';
import { field } from '../../fields/index.ts';
import { defineTask } from '../definition.ts';
import { splitCommandLine } from './command-line.ts';

export * from './command-line.ts';

const text = z.string().default('');

export const executeProcess = defineTask({
  kind: 'executeProcess',
  title: 'Execute Process',
  summary: 'Runs a program, and waits for it.',
  icon: 'square-terminal',
  properties: z.object({
    program: field(text, { label: 'Program', help: 'A name on the PATH, or a path such as ./load.sh.' }),
    arguments: field(z.array(z.string()).default([]), {
      label: 'Arguments',
      item: 'argument',
      help: 'Each reaches the program as it is, with no shell. An expression gives them all: put a value with spaces in "quotes".',
      fromText: (line) => ({ arguments: splitCommandLine(line) }),
    }),
    workingFolder: field(text, { label: 'Working folder', holds: 'folder', help: "Left empty, the package's." }),
    inputVariable: field(text, { label: 'Standard input from', editor: 'variable', advanced: true }),
    outputVariable: field(text, { label: 'Standard output to', holds: 'writableVariable' }),
    errorVariable: field(text, { label: 'Standard error to', holds: 'writableVariable', advanced: true }),
    checksExitCode: field(z.boolean().default(true), { label: 'Fail on another exit code', advanced: true }),
    successCode: field(z.int().default(0), {
      label: 'Exit code of success',
      when: ({ checksExitCode }) => checksExitCode !== false,
      advanced: true,
    }),
    timeout: field(z.int().min(0).max(2_000_000).default(0), {
      label: 'Timeout (seconds)',
      help: 'The program is then ended, and the task fails. 0 waits for as long as it takes.',
      advanced: true,
    }),
  }),
  subtitle: ({ program }) => program.replace(/^.*[\\/]/, ''),
  reads: ({ inputVariable }) => [inputVariable].filter(Boolean),
  fills: ({ outputVariable, errorVariable }) => [outputVariable, errorVariable].filter(Boolean),
  createsFile: () => true,
  prerequisiteReads: ['program', 'workingFolder'],
  prerequisite: ({ properties: { program, workingFolder } }) => ({ kind: 'program', program, workingFolder }),

  validate(view) {
    view.requireText('program', 'Name the program.');
    const { inputVariable, outputVariable, errorVariable } = view.properties;
    if (inputVariable) view.requireReadable('inputVariable', inputVariable);
    if (outputVariable) view.requireWritable('outputVariable', outputVariable);
    if (errorVariable) view.requireWritable('errorVariable', errorVariable);
  },
});
