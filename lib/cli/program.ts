import { Command, CommanderError, Option } from 'commander';
import { VERSION } from '../version.js';
import { ordersHelp, runSum } from './commands/sum.js';
import { EXIT_FAILURE, report } from './failure.js';
import { decimalMark, delimiter, encoding, escapeSign, once, quote, repeatable, wholeNumber } from './option-values.js';
import { printableLines } from './reports/printable.js';

const PATH_HELP = 'a file (CSV, TSV, Parquet, Arrow, JSON Lines, .xlsx), folder or glob, or - for standard input';
const JSON_HELP = 'print JSON';

function nanOption(): Option {
  return new Option('--nan <what>', 'skip reads NaN as null').choices(['propagate', 'skip']);
}

function csvOption(): Option {
  return new Option('--csv', 'print CSV').conflicts('json');
}

function withFileOptions(command: Command, examples: string): Command {
  return command
    .option('--sheet <name>', 'the sheet of a workbook')
    .optionsGroup('Text files (seldom needed: the file usually shows these):')
    .option('--delimiter <character>', 'what separates the cells; tab for a tab', delimiter)
    .option('--quote <character>', 'what encloses a cell; none if nothing does', quote)
    .option('--escape <character>', 'what comes before a quote inside a quoted cell', escapeSign)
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
    .option('--names-in <column>', 'where Total or Sum is an ordinary value; repeatable', repeatable)
    .option('--null <text>', 'another way to write a missing value; repeatable', repeatable)
    .addHelpText('after', `\nExamples:${examples}`);
}

function addSum(program: Command): void {
  const command = program
    .command('sum')
    .description('total columns in a named order of operations')
    .argument('[path...]', PATH_HELP)
    .requiredOption('-c, --column <name>', 'a column to total; repeatable', repeatable)
    .option('-o, --order <name>', 'one of the orders below (default: pairwise; kahan with --by)')
    .option('-b, --by <name>', 'give a total for each key in this column; repeatable', repeatable)
    .option('--rechunk', 'ignore the bounds of files, record batches and row groups')
    .addOption(nanOption())
    .option('--json', JSON_HELP)
    .addOption(csvOption())
    .addHelpText('after', ordersHelp)
    .action(runSum);
  withFileOptions(
    command,
    `
  samebits sum sales.csv --column amount
  samebits sum sales/ --column amount --order exact --by country
  samebits sum 'sales/*.csv.gz' -c amount -c fee --by region --order decimal --csv`,
  );
}

function addSummary(program: Command): void {
  const command = program
    .command('summary')
    .description('give the count, nulls, sum, mean, std, min and max of each numeric column, exactly')
    .argument('[path...]', PATH_HELP)
    .option('-c, --column <name>', 'describe only this column; repeatable', repeatable)
    .option('-b, --by <name>', 'describe the rows of each key in this column; repeatable', repeatable)
    .addOption(nanOption())
    .option('--json', JSON_HELP)
    .addOption(csvOption())
    .action(async (paths, options) => (await import('./commands/summary.js')).runSummary(paths, options));
  withFileOptions(command, '\n  samebits summary sales.parquet\n  samebits summary sales.xlsx --by region --csv');
}

function addExplain(program: Command): void {
  const command = program
    .command('explain')
    .description('find the order that gives a reported total, or the rows that account for a gap')
    .argument('[path...]', PATH_HELP)
    .requiredOption('-c, --column <name>', 'the column that was totalled', once)
    .requiredOption('-t, --total <number>', 'the reported total, or 0x and the 16 hex digits of its double', once)
    .addOption(new Option('--of <statistic>', 'what the total is').choices(['sum', 'mean', 'variance', 'std']))
    .option('--engine <name>', 'try only what this engine does, such as pandas or duckdb', once)
    .option('-d, --decimals <places>', 'the total was rounded to this many decimal places', wholeNumber(0))
    .option('--accept <verdict>', 'exit with 0 for this verdict too; repeatable', repeatable)
    .option('--all', 'chart the result of every candidate')
    .addOption(nanOption())
    .option('--json', JSON_HELP)
    .action(async (paths, options) => (await import('./commands/explain.js')).runExplain(paths, options));
  withFileOptions(
    command,
    `
  samebits explain sales.csv --column amount --total 1234.5600000000002
  samebits explain sales.csv --column amount --total 1234.56 --decimals 2
  samebits explain sales/ -c amount -t 41.152 --of mean --engine duckdb --accept rounded

The verdicts are reproduced, rounded, single-precision, within-rounding, inconclusive and
different-data. Only the first exits with 0, unless --accept names others.`,
  );
}

function addRecord(program: Command): void {
  const command = program
    .command('record')
    .description('print counts, exact totals and digests that cover every cell, as JSON')
    .argument('[path...]', PATH_HELP)
    .option('-c, --column <name>', 'record only this column; repeatable', repeatable)
    .option('-b, --by <name>', 'keep a digest and totals for each key in this column; repeatable', repeatable)
    .addOption(new Option('--json', 'every command takes it, and a record is always JSON').hideHelp())
    .action(async (paths, options) => (await import('./commands/record.js')).runRecord(paths, options));
  withFileOptions(
    command,
    '\n  samebits record sales.csv > sales.json\n  samebits record sales/ --by region > sales.json',
  );
}

function addVerify(program: Command): void {
  const command = program
    .command('verify')
    .description('say what has changed since a record was made')
    .usage('[options] <path...> <record>')
    .argument('<path>', PATH_HELP)
    .argument('<record...>', 'after any further paths: what samebits record printed, or - for standard input')
    .option('--any-order', 'pass the same rows in another order')
    .option('--json', JSON_HELP)
    .action(async (first, rest, options) =>
      (await import('./commands/verify.js')).runVerify([first, ...rest], options),
    );
  withFileOptions(
    command,
    `
  samebits verify sales.parquet sales.json
  samebits verify sales/ sales.json --any-order

The file is read with the record's options, unless others are given.
Exits with 0 if nothing that the record covers has changed, and with 1 otherwise.`,
  );
}

function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .description('compare two tables, and account for the difference in each total')
    .argument('<a>', PATH_HELP)
    .argument('<b>', 'the same, in any format')
    .option('-k, --key <name>', 'match rows by this column; repeatable', repeatable)
    .option('-b, --by <name>', 'list the keys of this column whose rows differ; repeatable', repeatable)
    .option('--tolerance <amount>', 'how far apart two numbers in matched rows may be; needs --key', once)
    .option('--json', JSON_HELP)
    .addOption(new Option('--markdown', 'print Markdown, for a ticket').conflicts('json'))
    .action(async (a, b, options) => (await import('./commands/diff.js')).runDiff(a, b, options));
  withFileOptions(
    command,
    `
  samebits diff ledger.csv warehouse.parquet --key id --by region
  samebits diff old/ new/ --key id --tolerance 0.005 --markdown

Exits with 0 if the tables hold the same rows in any order, and with 1 otherwise.`,
  );
}

function addInfo(program: Command): void {
  program
    .command('info')
    .description('show the backend and thread count in use')
    .option('--json', JSON_HELP)
    .action(async (options) => (await import('./commands/info.js')).runInfo(VERSION, options));
}

const COMMANDS = new Map([
  ['sum', addSum],
  ['summary', addSummary],
  ['explain', addExplain],
  ['record', addRecord],
  ['verify', addVerify],
  ['diff', addDiff],
  ['info', addInfo],
]);

/** To keep start-up short, it has only the command that `first` names, if any, and loads code other than `sum`'s late. */
function createProgram(first = ''): Command {
  const program = new Command('samebits')
    .description('Total a column bit for bit, and say why two totals differ.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(printableLines(text.replace(/^error:/, 'samebits:'))) })
    .showHelpAfterError('Add --help to see the options.')
    .addHelpText('after', '\nExit status: 0 for success, 1 for a mismatch, 2 for bad usage or unreadable input.');
  const named = COMMANDS.get(first);
  for (const add of named ? [named] : COMMANDS.values()) add(program);
  return program;
}

function finishWith(error: unknown): void {
  // Commander has printed its message or the help.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_FAILURE;
  else report(error);
}

/** Runs a command line, prints what comes of it, and sets the exit code. */
export function run(args: readonly string[]): Promise<unknown> {
  return createProgram(args[0]).parseAsync(args, { from: 'user' }).catch(finishWith);
}
