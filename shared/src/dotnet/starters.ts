import type { Language } from './program.ts';

export type ScriptRole = 'task' | 'source' | 'transform' | 'destination';

const csharpComponent = (members: string): string => `using System;
using Microsoft.SqlServer.Dts.Pipeline;

[SSISScriptComponentEntryPoint]
public class ScriptMain : UserComponent
{
${members}
}
`;

const basicComponent = (members: string): string => `Imports System
Imports Microsoft.SqlServer.Dts.Pipeline

<SSISScriptComponentEntryPoint>
Public Class ScriptMain
    Inherits UserComponent

${members}
End Class
`;

const csharpRows = csharpComponent(`    public override void Input_ProcessInputRow(InputBuffer Row)
    {
        // Each selected column is a property of Row, with an _IsNull beside it.
    }`);

const basicRows = basicComponent(`    Public Overrides Sub Input_ProcessInputRow(Row As InputBuffer)
        ' Each selected column is a property of Row, with an _IsNull beside it.
    End Sub`);

const starters: Record<Language, Record<ScriptRole, string>> = {
  csharp: {
    task: `using System;
using Microsoft.SqlServer.Dts.Runtime;
using Microsoft.SqlServer.Dts.Tasks.ScriptTask;

[SSISScriptTaskEntryPoint]
public partial class ScriptMain : VSTARTScriptObjectModelBase
{
    public void Main()
    {
        // List a variable first, then use it as Dts.Variables["User::Count"].Value.
        Dts.TaskResult = (int)DTSExecResult.Success;
    }
}
`,
    source: csharpComponent(`    public override void CreateNewOutputRows()
    {
        // Call OutputBuffer.AddRow(), then set the row's columns as properties of OutputBuffer.
    }`),
    transform: csharpRows,
    destination: csharpRows,
  },
  visualBasic: {
    task: `Imports System
Imports Microsoft.SqlServer.Dts.Runtime
Imports Microsoft.SqlServer.Dts.Tasks.ScriptTask

<SSISScriptTaskEntryPoint>
Partial Public Class ScriptMain
    Inherits VSTARTScriptObjectModelBase

    Public Sub Main()
        ' List a variable first, then use it as Dts.Variables("User::Count").Value.
        Dts.TaskResult = DTSExecResult.Success
    End Sub
End Class
`,
    source: basicComponent(`    Public Overrides Sub CreateNewOutputRows()
        ' Call OutputBuffer.AddRow(), then set the row's columns as properties of OutputBuffer.
    End Sub`),
    transform: basicRows,
    destination: basicRows,
  },
};

export const starterOf = (role: ScriptRole, language: Language): string => starters[language][role];
