import { runsNatively } from './backend.js';
import type { GroupKernels } from './interface/groups.js';
import type { KeyKernels } from './interface/keys.js';
import { foldGroups, idsFit } from './js/groups.js';
import { hashNumbers, hashText, moveSlots } from './js/keys.js';
import { nativeGroups, nativeKeys } from './native/groups.js';

const jsGroups: GroupKernels = { foldGroups, idsFit };
const jsKeys: KeyKernels = { hashNumbers, hashText, moveSlots };

/** The kernels for a call over so many rows. */
export function groupKernels(rows: number): GroupKernels {
  return runsNatively(rows) ? nativeGroups : jsGroups;
}

/** The kernels for a whole input of so many rows. */
export function keyKernels(rows: number): KeyKernels {
  return runsNatively(rows) ? nativeKeys : jsKeys;
}
