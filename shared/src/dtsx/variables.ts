import { type Id, type Parameter, qualifiedName, type Variable } from '../document/index.ts';
import { familyOf, formatType, unboundedText } from '../types/index.ts';
import { dtsidOf } from './carry/foreign.ts';
import { keyed } from './carry/references.ts';
import type { PackageReader } from './package-reader.ts';
import type { PackageWriter } from './package-writer.ts';
import type { ReportPlace } from './report.ts';
import { byName, stored } from './settings.ts';
import { objectCode, readValue, variableTypeOf, writeValue } from './variable-values.ts';
import { assign, dts, dtsAttribute, element, find, findAll, isTrue, type XmlElement } from './xml/element.ts';

const flag = (xml: XmlElement, name: string): true | undefined => isTrue(dtsAttribute(xml, name)) || undefined;

function readDeclaration(xml: XmlElement, value: XmlElement | undefined, namespace: string): Parameter {
  const name = dtsAttribute(xml, 'ObjectName') ?? '';
  return {
    name,
    ...readValue(dtsAttribute(value, 'DataType') ?? dtsAttribute(xml, 'DataType'), value?.text ?? '', 'variant'),
    description: dtsAttribute(xml, 'Description') || undefined,
    foreign: stored({ dtsid: dtsAttribute(xml, 'DTSID'), name: `${namespace}::${name}` }),
  };
}

/** Every event handler declares it. In the model it is a setting of the handler. */
export const isPropagate = (xml: XmlElement): boolean =>
  dtsAttribute(xml, 'Namespace') === 'System' && dtsAttribute(xml, 'ObjectName') === 'Propagate';

export function readVariables(reader: PackageReader, executable: XmlElement, scope: Id | undefined): void {
  for (const xml of findAll(executable, 'Variables/Variable')) {
    if (isPropagate(xml)) continue;
    const [namespace, value] = [dtsAttribute(xml, 'Namespace') ?? 'User', find(xml, 'VariableValue')];
    const expression = dtsAttribute(xml, 'Expression');
    const isItself = expression?.trim() === `@[${namespace}::${dtsAttribute(xml, 'ObjectName')}]`;
    const isObject = dtsAttribute(value, 'DataType') === String(objectCode);
    reader.document.variables[reader.identify(xml)] = {
      ...readDeclaration(xml, value, namespace),
      ...(isObject && { isObject, type: unboundedText, value: null }),
      scope,
      namespace: namespace === 'User' ? undefined : namespace,
      expression: flag(xml, 'EvaluateAsExpression') && expression && !isItself ? expression : undefined,
      readOnly: flag(xml, 'ReadOnly'),
      raisesChangedEvent: flag(xml, 'RaiseChangedEvent'),
    };
  }
}

export function readParameters(reader: PackageReader): void {
  for (const xml of findAll(reader.root, 'PackageParameters/PackageParameter')) {
    const sensitive = flag(xml, 'Sensitive');
    reader.document.parameters[reader.identify(xml)] = {
      ...readDeclaration(xml, find(xml, 'Property'), '$Package'),
      ...(sensitive && { sensitive, value: null }),
      required: flag(xml, 'Required'),
    };
  }
}

/** Says where the value that SSIS gets is not quite the one that it had. */
function checkValue(writer: PackageWriter, { name, type, value }: Parameter, place: ReportPlace): void {
  const written = variableTypeOf(type).type;
  if (familyOf(type) !== familyOf(written))
    writer.note(`SSIS has no variables of ${formatType(type)}, so ${name} becomes ${written.kind}.`, place);
  if (value === null) writer.note(`SSIS has no NULL variables, so ${name} starts as its type's empty value.`, place);
  else if (familyOf(written) === 'timestamp' && /\.\d*[1-9]/.test(value))
    writer.note(`SSIS saves a variable's time in whole seconds, so ${name} loses its fraction of one.`, place);
}

function valueElement(tag: string, { type, value }: Parameter): XmlElement {
  const text = writeValue(type, value, 'variant');
  const xml = dts(tag, { DataType: variableTypeOf(type).variant }, text);
  return assign(xml, { 'xml:space': text.trim() === '' && 'preserve' });
}

/** An Object variable's empty value, as .NET serialises it. */
function objectValue(): XmlElement {
  const soap = 'http://schemas.xmlsoap.org/soap';
  const declarations = {
    'xmlns:clr': 'http://schemas.microsoft.com/soap/encoding/clr/1.0',
    'xmlns:SOAP-ENC': `${soap}/encoding/`,
    'xmlns:SOAP-ENV': `${soap}/envelope/`,
    'xmlns:xsd': 'http://www.w3.org/2001/XMLSchema',
    'xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
    'SOAP-ENV:encodingStyle': `${soap}/encoding/`,
  };
  const body = element('SOAP-ENV:Body', {}, [element('xsd:anyType', { id: 'ref-1' })]);
  const envelope = element('SOAP-ENV:Envelope', declarations, [body]);
  return dts('VariableValue', { DataSubType: 'ManagedSerializable', DataType: objectCode }, [envelope]);
}

const declaration = (id: Id, item: Parameter): Record<string, string | undefined> => ({
  CreationName: '',
  Description: item.description,
  DTSID: dtsidOf(id, item),
  ObjectName: item.name,
});

function writeVariable(writer: PackageWriter, id: Id, variable: Variable): XmlElement {
  const { expression, isObject, readOnly, type } = variable;
  if (!isObject && expression === undefined) checkValue(writer, variable, { variable: id });
  const attributes = {
    ...declaration(id, variable),
    EvaluateAsExpression: expression !== undefined && 'True',
    Expression: expression,
    IncludeInDebugDump: isObject || expression !== undefined || familyOf(type) === 'text' ? 2345 : 6789,
    Namespace: qualifiedName(variable).split('::')[0],
    RaiseChangedEvent: variable.raisesChangedEvent && 'True',
    ReadOnly: readOnly && 'True',
  };
  const value = isObject ? objectValue() : valueElement('VariableValue', variable);
  return keyed(dts('Variable', attributes, [value]), id, variable);
}

/** In SSIS a package uses its caller's variables without declaring them. */
export function writeVariables(writer: PackageWriter, scope: Id | undefined): XmlElement {
  const own = byName(writer.document.variables).filter(([, each]) => each.scope === scope && !each.fromCaller);
  const elements = own.map(([id, variable]) => writeVariable(writer, id, variable));
  return dts('Variables', {}, elements);
}

export function writeParameters(writer: PackageWriter): XmlElement {
  const elements = byName(writer.document.parameters).map(([id, parameter]) => {
    const { type, required, sensitive } = parameter;
    if (!sensitive) checkValue(writer, parameter, { parameter: id });
    const attributes = {
      ...declaration(id, parameter),
      DataType: variableTypeOf(type).variant,
      Required: required && 'True',
      Sensitive: sensitive && 'True',
    };
    const value = assign(valueElement('Property', parameter), { 'DTS:Name': 'ParameterValue' });
    return keyed(dts('PackageParameter', attributes, [!sensitive && value]), id, parameter);
  });
  return dts('PackageParameters', {}, elements);
}
