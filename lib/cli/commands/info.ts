import { info } from '../../kernels/backend.js';
import { alignColumns, printJson, printLines } from '../reports/output.js';

export function runInfo(version: string, { json }: { json?: boolean }): void {
  const facts = info();
  if (json) {
    printJson({ version, ...facts });
    return;
  }
  printLines(
    alignColumns([
      ['version', version],
      ['backend', facts.backend],
      ['backends', facts.backends.join(', ')],
      ['threads', String(facts.threads)],
      ...(facts.fallbackReason === undefined ? [] : [['fallback', facts.fallbackReason]]),
    ]),
  );
}
