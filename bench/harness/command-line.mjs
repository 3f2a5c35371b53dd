import { parseArgs } from 'node:util';
import { lengthOf } from './sizes.mjs';

/** Ends the process for bad usage. */
export function refuse(message, usage) {
  console.error(`${message}\n${usage}`);
  process.exit(2);
}

/** The filters and options of a command: `--sizes`, `--quick`, `--json`, `--list`, `--help` and those of `more`. */
export function parseCommandLine(usage, more) {
  const [flag, text] = [{ type: 'boolean' }, { type: 'string' }];
  const options = { sizes: text, quick: flag, json: text, list: flag, help: flag, ...more };
  try {
    const { values, positionals } = parseArgs({ allowPositionals: true, options });
    if (values.help) {
      console.log(usage);
      process.exit();
    }
    const sizes = values.sizes?.split(',');
    sizes?.forEach(lengthOf);
    return { ...values, sizes, filters: positionals };
  } catch (error) {
    refuse(error.message, usage);
  }
}
