import { Command, InvalidArgumentError, Option } from 'commander';
import { Failure } from './failure.js';
import type { DecimalMark } from './readers/table.js';
import { printableLines } from './reports/output.js';

const { version }: { version: string } = require('../../package.json');

const FILE_HELP = 'a CSV, TSV, Parquet or Arrow IPC (Feather) file, or - for standard input';
const JSON_HELP = 'print JSON';

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,6}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to 999999.`);
  };
}

function repeatable(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function once(text: string, earlier?: string): string {
  if (earlier === undefined) return text;
  throw new InvalidArgumentError('The option can be given only once.');
}

function delimiter(text: string): string {
  if (text === 'tab' || text === '\\t') return '\t';
  if (/^[^"\r\n\ufeff]$/u.test(text)) return text;
  throw new InvalidArgumentError('Expected one character that is not a quote or a line end, or tab.');
}

function decimalMark(text: string): DecimalMark {
  if (text === 'point' || text === '.') return '.';
  if (text === 'comma' || text === ',') return ',';
  throw new InvalidArgumentError('Expected point or comma.');
}

function encoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new InvalidArgumentError('Expected a known encoding, such as windows-1252.');
  }
}

function nanOption(): Option {
  return new Option('--nan <what>', 'skip reads NaN as null').choices(['propagate', 'skip']);
}

function withTextOptions(command: Command, examples: string): Command {
  return command
    .optionsGroup('Text files (seldom needed: the file usually shows these):')
    .option('--delimiter <character>', 'what separates the cells; tab for a tab', delimiter)
    .option('--decimal-mark <mark>', 'point or comma', decimalMark)
    .option('--encoding <name>', 'such as windows-1252, if not UTF-8 or UTF-16', encoding)
    .addOption(
      new Option('--header-line <line>', 'the line that names the columns')
        .argParser(wholeNumber(1))
        .conflicts('header'),
    )
    .option('--no-header', 'call the columns "column 1", "column 2" and so on')
    .option('--skip-footer <rows>', 'leave out this many rows at the end', wholeNumber(0))
    .option('--keep-totals', 'count rows that look like totals of other rows')
    .option('--null <text>', 'another way to write a missing value; repeatable', repeatable)
    .addHelpText('after', `\nExamples:${examples}`);
}

/** A missing file means standard input, unless that is the keyboard. */
function inputPath(file?: string): string {
  if (file === undefined && process.stdin.isTTY) throw new Failure('Name a file, or pipe one in.');
  return file ?? '-';
}

function addSum(program: Command): void {
  const command = program
    .command('sum')
    .description('total a column in a named order of operations')
    .argument('[file]', FILE_HELP)
    .requiredOption('-c, --column <name>', 'the column to total', once)
    .option(
      '-o, --order <name>',
      'exact, polars, numpy, pandas, arrow, duckdb and more (default: pairwise; kahan with --by)',
    )
    .option('-b, --by <name>', 'give a total for each key in this column; repeatable', repeatable)
    .option('--rechunk', "ignore the file's record batches and row groups")
    .addOption(nanOption())
    .option('--json', JSON_HELP)
    .action((file, options) => require('./commands/sum.js').runSum(inputPath(file), options));
  withTextOptions(
    command,
    `
  samebits sum sales.csv --column amount
  samebits sum sales.parquet --column amount --order exact --by country
  gzip -dc sales.csv.gz | samebits sum --column amount --json`,
  );
}

function addExplain(program: Command): void {
  const command = program
    .command('explain')
    .description('find the order that gives a reported total, or show that rounding cannot')
    .argument('[file]', FILE_HELP)
    .requiredOption('-c, --column <name>', 'the column that was totalled', once)
    .requiredOption('-t, --total <number>', 'the reported total, or 0x and the 16 hex digits of its double', once)
    .option('-d, --decimals <places>', 'the total was rounded to this many decimal places', wholeNumber(0))
    .addOption(nanOption())
    .option('--json', JSON_HELP)
    .action((file, options) => require('./commands/explain.js').runExplain(inputPath(file), options));
  withTextOptions(
    command,
    `
  samebits explain sales.csv --column amount --total 1234.5600000000002
  samebits explain sales.csv --column amount --total 1234.56 --decimals 2

Exits with 0 if the total is reproduced, and with 1 for any other verdict.`,
  );
}

function addRecord(program: Command): void {
  const command = program
    .command('record')
    .description('print the count, exact total and fingerprint of each numeric column, as JSON')
    .argument('[file]', FILE_HELP)
    .option('-c, --column <name>', 'record only this column; repeatable', repeatable)
    .option('--json', 'has no effect: a record is always JSON')
    .action((file, options) => require('./commands/record.js').runRecord(inputPath(file), options));
  withTextOptions(command, '\n  samebits record sales.csv > totals.json');
}

function addVerify(program: Command): void {
  const command = program
    .command('verify')
    .description('say which columns have changed since a record was made')
    .argument('<file>', FILE_HELP)
    .argument('<record>', 'what samebits record printed, or - for standard input')
    .option('--json', JSON_HELP)
    .action((file, record, options) => require('./commands/verify.js').runVerify(file, record, options));
  withTextOptions(
    command,
    `
  samebits verify sales.parquet totals.json

Exits with 0 if every recorded column is unchanged, and with 1 otherwise.`,
  );
}

/** The commands and their options. Each command's code is loaded only when it runs, to keep start-up short. */
export function createProgram(): Command {
  const program = new Command('samebits')
    .description('Total a column bit for bit, and say why two totals differ.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(printableLines(text.replace(/^error:/, 'samebits:'))) })
    .showHelpAfterError('Add --help to see the options.')
    .addHelpText('after', '\nExit status: 0 for success, 1 for a mismatch, 2 for bad usage or unreadable input.');
  for (const add of [addSum, addExplain, addRecord, addVerify]) add(program);
  program
    .command('info')
    .description('show the backend and thread count in use')
    .option('--json', JSON_HELP)
    .action((options) => require('./commands/info.js').runInfo(version, options));
  return program;
}
