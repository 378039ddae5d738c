import type { Disposition, PartSettings } from '../../document/index.ts';
import { nameFor } from '../settings.ts';
import type { XmlElement } from '../xml/element.ts';

export const dispositionNames = { fail: 'FailComponent', ignore: 'IgnoreFailure', redirect: 'RedirectRow' };

type Dispositions = Pick<PartSettings, 'onError' | 'onTruncation'>;

/** Failing is the default, so it is stored only for a column whose port says otherwise. */
export function readDispositions({ attributes }: XmlElement, port: Dispositions = {}): Dispositions {
  const read = (text: string | undefined, inherited: Disposition = 'fail'): Disposition | undefined => {
    const disposition = nameFor(dispositionNames, text);
    return disposition === inherited ? undefined : disposition;
  };
  return {
    onError: read(attributes.errorRowDisposition, port.onError),
    onTruncation: read(attributes.truncationRowDisposition, port.onTruncation),
  };
}
