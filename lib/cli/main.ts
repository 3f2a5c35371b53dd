#!/usr/bin/env node
import { CommanderError } from 'commander';
import { EXIT_FAILURE, Failure } from './failure.js';
import { createProgram } from './program.js';
import { printableLines, printNote } from './reports/output.js';

function report(error: unknown): void {
  process.exitCode = EXIT_FAILURE;
  if (error instanceof CommanderError) {
    // Commander has printed the message or the help.
    if (error.exitCode === 0) process.exitCode = 0;
  } else if (error instanceof Failure || (error instanceof Error && 'code' in error)) printNote(error.message);
  else process.stderr.write(`${printableLines(error instanceof Error ? String(error.stack) : String(error))}\n`);
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as head has seen enough.
  if (error.code !== 'EPIPE') report(error);
});

createProgram().parseAsync().catch(report);
