import { dt } from '@millrace/shared/types';
import { RunnablePackage } from './package.ts';

/** A package in which each step adds its name to `Trail`, and a failing one divides by zero. */
export function trailing() {
  const pack = new RunnablePackage();
  pack.variable('Trail', undefined, '');
  pack.variable('Zero', dt('DT_I4'), '0');
  const say = (name, text, options = {}) =>
    pack.task('expression', name, { expression: `@[User::Trail] = @Trail + ${text} + " "`, ...options });
  const step = (name, options = {}) => say(name, `"${name}"`, options);
  const failing = (name, options = {}) =>
    pack.task('expression', name, { expression: '@Zero = 1 / @Zero', ...options });
  /** A handler that adds the value of `text`, or an empty one. */
  const on = (owner, event, text = undefined, { propagate = true } = {}) => {
    const handler = pack.edit.addEventHandler(owner, event);
    pack.edit.setTaskProperty(handler, 'propagate', propagate);
    if (text) say('Say', text, { parent: handler });
    return handler;
  };
  const loop = (turns, options = {}) => {
    pack.variable('i', dt('DT_I4'), '0');
    return pack.task('forLoop', 'Loop', {
      start: '@i = 0',
      condition: `@i < ${turns}`,
      step: '@i = @i + 1',
      ...options,
    });
  };
  const run = async (options = {}) => {
    const record = await pack.start(options);
    return { ...record, trail: record.variables['User::Trail']?.trim() };
  };
  return { pack, say, step, failing, on, loop, run };
}
