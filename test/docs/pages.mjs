import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../support/child.mjs';

const manual = readdirSync(join(projectRoot, 'docs')).filter((name) => name.endsWith('.md'));

export const pages = ['README.md', ...manual.map((name) => `docs/${name}`)].map((name) => ({
  name,
  text: readFileSync(join(projectRoot, name), 'utf8'),
}));

/** The contents of a page's fenced blocks in one language. */
export const blocksOf = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);
