import { defineComponent } from '@millrace/shared/components';
import * as z from 'zod';
import { RunnableFlow } from '../run-flow.ts';

/** A flow in which a test can write a component as the plan that it lowers to. */
export class OperatorFlow extends RunnableFlow {
  #lowerings;

  constructor() {
    const lowerings = new Map();
    const operator = defineComponent({
      kind: 'operator',
      title: 'Operator',
      role: 'transform',
      summary: 'Lowers to whatever a test says.',
      icon: 'box',
      properties: z.object({}),
      grows: 'input',
      allows: ['outputs', 'outputColumns', 'declaredTypes'],
      provideComponentProperties() {},
      plan: (context) => lowerings.get(context.surroundings.id)(context),
    });
    super(undefined, [operator]);
    this.#lowerings = lowerings;
  }

  /**
   * `lower` gets the rows of each input, whose column ids are the columns' names, and gives rows whose ids are
   * those of `columns`.
   */
  operator(inputs, columns, lower, name = 'Operator') {
    const component = this.add('operator', { name });
    const output = component.forHooks().addOutput('Output');
    const ids = Object.entries(columns).map(([name, type]) => [output.addColumn({ name, type }), name]);
    for (const [index, input] of inputs.entries()) {
      component.forHooks().addInput(`Input ${index}`);
      this.attach(input, component, { input: `Input ${index}` });
    }
    this.#lowerings.set(component.id, (context) => {
      const arriving = inputs.map((_, index) => {
        const rows = context.rows(`Input ${index}`);
        const named = context.getVirtualInput(`Input ${index}`).columns;
        return rows.select(named.map(({ id, name }) => ({ id: name, value: rows.column(id) })));
      });
      const result = lower(...arriving, context.builder);
      return { Output: result.select(ids.map(([id, name]) => ({ id, value: result.column(name) }))) };
    });
    return component;
  }
}
