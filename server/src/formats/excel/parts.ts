import { escapeText } from './cell-values.ts';

const schemas = 'http://schemas.openxmlformats.org';
const main = `${schemas}/spreadsheetml/2006/main`;
const relationships = `${schemas}/officeDocument/2006/relationships`;
const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

export const sheetPart = 'xl/worksheets/sheet1.xml';
export const sheetEnd = '</sheetData></worksheet>';

export function sheetStart(widths: readonly number[]): string {
  const columns = widths.map(
    (width, index) => `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`,
  );
  return `${declaration}<worksheet xmlns="${main}"><cols>${columns.join('')}</cols><sheetData>`;
}

function links(targets: Readonly<Record<string, string>>): string {
  const each = Object.entries(targets).map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${relationships}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${schemas}/package/2006/relationships">${each.join('')}</Relationships>`;
}

function contentTypes(): string {
  const parts = { 'xl/workbook.xml': 'sheet.main', 'xl/styles.xml': 'styles', [sheetPart]: 'worksheet' };
  const overrides = Object.entries(parts).map(
    ([part, type]) =>
      `<Override PartName="/${part}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  return `<Types xmlns="${schemas}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>${overrides.join('')}</Types>`;
}

/** Style 0 is Excel's plain one, and style n shows a cell in the nth of the formats. */
function styles(formats: readonly string[]): string {
  const firstCustomId = 164;
  const codes = formats.map((code, index) => `<numFmt numFmtId="${firstCustomId + index}" formatCode="${code}"/>`);
  const cells = formats.map((_, index) => `<xf numFmtId="${firstCustomId + index}" xfId="0" applyNumberFormat="1"/>`);
  return `<styleSheet xmlns="${main}"><numFmts count="${codes.length}">${codes.join('')}</numFmts>
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="${cells.length + 1}"><xf numFmtId="0" xfId="0"/>${cells.join('')}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;
}

/** Everything in a workbook of one sheet, except that sheet. */
export function surroundingParts(sheetName: string, formats: readonly string[]): [name: string, xml: string][] {
  const sheet = `<sheet name="${escapeText(sheetName)}" sheetId="1" r:id="rId1"/>`;
  return Object.entries({
    '[Content_Types].xml': contentTypes(),
    '_rels/.rels': links({ officeDocument: 'xl/workbook.xml' }),
    'xl/workbook.xml': `<workbook xmlns="${main}" xmlns:r="${relationships}"><sheets>${sheet}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links({ worksheet: 'worksheets/sheet1.xml', styles: 'styles.xml' }),
    'xl/styles.xml': styles(formats),
  }).map(([name, xml]) => [name, declaration + xml]);
}
