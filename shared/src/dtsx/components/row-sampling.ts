import { graphOf } from '../../document/index.ts';
import { copyKey } from '../carry/references.ts';
import type { ComponentMapping } from '../flow/mapping.ts';
import { CustomProperties } from '../flow/properties.ts';
import { assign, childOf, findAll } from '../xml/element.ts';
import { readSampling, samplingOutputs, writeSampling } from './sampling.ts';

const source = 'InputColumnLineageID';

/** In SSIS its outputs are asynchronous, and have copies of the columns that were chosen. */
export const rowSampling: ComponentMapping<{ rows: number; seed: number }> = {
  kind: 'rowSampling',
  title: 'Row Sampling',
  classes: ['RowSampling'],
  guid: '284A868A',
  inputs: { Input: 'Row Sampling Input 1' },
  outputs: samplingOutputs,
  copiesAt: Object.keys(samplingOutputs),
  expressions: { rows: 'SamplingValue' },

  read(reader) {
    reader.set({ rows: readSampling(reader) });
    for (const output of reader.outputs) {
      for (const xml of findAll(output.xml, 'outputColumns/outputColumn')) {
        const lineageId = reader.select(new CustomProperties(xml).text(source) ?? '')?.column.lineageId;
        if (lineageId) reader.implyCopy(xml, output.model.name, lineageId);
      }
    }
  },

  write(writer) {
    const { task } = writer.flow;
    const users = graphOf(task)
      .downstreamFrom(writer.id)
      .flatMap((id) => task.components[id]?.inputs ?? []);
    const used = new Set(users.flatMap(({ columns }) => columns.map(({ lineageId }) => lineageId)));
    const input = writer.input();
    writeSampling(writer, writer.properties.rows);
    for (const { xml } of writer.outputs) assign(xml, { synchronousInputId: undefined, exclusionGroup: undefined });
    for (const column of writer.view.getVirtualInput('Input').columns.filter(({ id }) => used.has(id))) {
      if (!input.model.columns.some(({ lineageId }) => lineageId === column.id))
        childOf(input.xml, 'inputColumns').children.push(writer.inputColumn('Input', column.id, column.name));
      for (const output of writer.outputs) {
        const key = copyKey({ component: writer.id, port: output.model.name }, column.id);
        writer.addColumn(output, key, column).addReference(source, writer.originKey(column.id));
      }
    }
  },
};
