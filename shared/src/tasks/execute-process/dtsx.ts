import type * as z from 'zod';
import { managedClass, objectData, type TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { element, find, integerIn, isTrue } from '../../dtsx/xml/element.ts';
import { type executeProcess as definition, joinCommandLine, splitCommandLine } from './index.ts';

const path = 'ObjectData/ExecuteProcessData';

export const executeProcess: TaskMapping<z.output<typeof definition.properties>> = {
  kind: 'executeProcess',
  classes: ['Microsoft.ExecuteProcess', managedClass('Tasks.ExecuteProcess.ExecuteProcess', 'ExecProcTask')],
  expressions: {
    program: 'Executable',
    arguments: 'Arguments',
    workingFolder: 'WorkingDirectory',
    inputVariable: 'StandardInputVariable',
    outputVariable: 'StandardOutputVariable',
    errorVariable: 'StandardErrorVariable',
    checksExitCode: 'FailTaskIfReturnCodeIsNotSuccessValue',
    successCode: 'SuccessValue',
    timeout: 'TimeOut',
  },
  matches: (xml) => find(xml, path) !== undefined,

  read({ reader, id, task, xml, expressions }) {
    const data = find(xml, path)?.attributes ?? {};
    const timeout = integerIn(data.TimeOut);
    if ((timeout || expressions.has('TimeOut')) && !isTrue(data.TerminateAfterTimeout ?? 'True'))
      task.inert = [{ kind: 'setting', name: 'TerminateProcessAfterTimeOut False' }];
    return {
      program: data.Executable,
      arguments: splitCommandLine(data.Arguments ?? ''),
      workingFolder: data.WorkingDirectory,
      inputVariable: reader.variableName(data.StandardInputVariable, id),
      outputVariable: reader.variableName(data.StandardOutputVariable, id),
      errorVariable: reader.variableName(data.StandardErrorVariable, id),
      checksExitCode: isTrue(data.FailTaskIfReturnCodeIsNotSuccessValue ?? 'True'),
      successCode: integerIn(data.SuccessValue),
      timeout,
    };
  },

  write({ xml, properties }) {
    const data = element('ExecuteProcessData', {
      Executable: properties.program,
      RequireFullFileName: !/[\\/]/.test(properties.program) && 'False',
      Arguments: joinCommandLine(properties.arguments) || undefined,
      WorkingDirectory: properties.workingFolder || undefined,
      StandardInputVariable: properties.inputVariable || undefined,
      StandardOutputVariable: properties.outputVariable || undefined,
      StandardErrorVariable: properties.errorVariable || undefined,
      FailTaskIfReturnCodeIsNotSuccessValue: !properties.checksExitCode && 'False',
      SuccessValue: properties.successCode || undefined,
      TimeOut: properties.timeout || undefined,
    });
    xml.children.push(objectData(data));
  },
};
