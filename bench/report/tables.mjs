import { duration, figure, percent, rounded, times } from '../harness/format.mjs';
import { STANDARD_SIZES } from '../harness/sizes.mjs';
import { misses, oneThreadRatio, ratio } from '../harness/verdicts.mjs';

const table = (head, lines) =>
  [head, head.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const section = (title, body) => `## ${title}\n\n${body}`;

/** The items in groups of equal key, in order of first appearance. */
export function groupsOf(items, keyOf) {
  const keys = [...new Set(items.map(keyOf))];
  return keys.map((key) => items.filter((item) => keyOf(item) === key));
}

/** The peer that a headline row is held to: the fastest of those with the first target. */
export function headlinePeer({ peers }) {
  const held = peers.filter((peer) => peer.target && peer.target === peers.find(({ target }) => target).target);
  return held.toSorted((a, b) => a.seconds - b.seconds)[0];
}

export const headlineRows = (results) =>
  groupsOf(
    results.filter((result) => result.headline && headlinePeer(result)),
    ({ name }) => name,
  );

/** The names of the peers of a headline row. */
export const headlinePeerNames = (row) => [...new Set(row.map((result) => headlinePeer(result).name))].join(' or ');

function ratioCell(result, peer) {
  const alone = result.oneThreadSeconds === result.seconds ? '' : ` (${times(oneThreadRatio(result, peer))})`;
  return times(ratio(result, peer)) + alone;
}

function ourCell({ seconds, bytesPerSecond, bandwidthShare }) {
  const parts = [
    duration(seconds),
    bytesPerSecond && `${rounded(bytesPerSecond / 1e9)} GB/s`,
    bandwidthShare && percent(bandwidthShare),
  ];
  return parts.filter(Boolean).join(', ');
}

function cellsAt(sizes, row, cellOf) {
  return sizes.map((size) => {
    const result = row.find((candidate) => candidate.size === size);
    return (result && cellOf(result)) ?? '';
  });
}

function headlineTable(results) {
  const lines = headlineRows(results).map((row) => [
    row[0].name,
    headlinePeerNames(row),
    ...cellsAt(STANDARD_SIZES, row, (result) => ratioCell(result, headlinePeer(result))),
    ...cellsAt(['10M'], row, ({ bandwidthShare }) => bandwidthShare && percent(bandwidthShare)),
  ]);
  return table(['Operation', 'Peer', ...STANDARD_SIZES, 'Bandwidth at 10M'], lines);
}

/** Rows with the same sizes: a line of our times, then a line of ratios for each peer. */
function timingTable(rows) {
  const sizes = [
    ...new Set(
      rows
        .flat()
        .toSorted((a, b) => a.n - b.n)
        .map(({ size }) => size),
    ),
  ];
  const lines = rows.flatMap((row) => [
    [row[0].name, 'samebits', ...cellsAt(sizes, row, ourCell)],
    ...[...new Set(row.flatMap(({ peers }) => peers.map(({ name }) => name)))].map((name) => [
      '',
      name,
      ...cellsAt(
        sizes,
        row,
        (result) => result.peers.filter((peer) => peer.name === name).map((peer) => ratioCell(result, peer))[0],
      ),
    ]),
  ]);
  return table(['Row', 'Contestant', ...sizes], lines);
}

/** Rows of one size each. */
function singleSizeTable(results) {
  const against = (result) => result.peers.map((peer) => `${peer.name} ${ratioCell(result, peer)}`).join(', ');
  return table(
    ['Row', 'Elements', 'samebits', 'Ratios'],
    results.map((result) => [result.name, result.size, ourCell(result), against(result)]),
  );
}

function figureTable(results) {
  const isTimed = Boolean(results[0].seconds);
  const head = ['Row', 'Elements', ...(isTimed ? ['Time'] : []), ...results[0].figures.map(({ name }) => name)];
  const line = ({ name, size, seconds, figures }) => [
    name,
    size,
    ...(isTimed ? [duration(seconds)] : []),
    ...figures.map(({ value }) => figure(value)),
  ];
  return table(head, results.map(line));
}

function suiteTables(results) {
  const withFigures = results.filter(({ figures }) => figures.length > 0);
  const rows = groupsOf(
    results.filter(({ seconds, figures }) => seconds && figures.length === 0),
    ({ name }) => name,
  );
  const ofOneSize = rows.filter((row) => row.length === 1).flat();
  const isStandard = (row) => row.some(({ size }) => STANDARD_SIZES.includes(size));
  return [
    ...groupsOf(
      rows.filter((row) => row.length > 1),
      (row) => isStandard(row) || row[0].size,
    ).map(timingTable),
    ...(ofOneSize.length > 0 ? [singleSizeTable(ofOneSize)] : []),
    ...groupsOf(withFigures, ({ figures }) => figures[0].name).map(figureTable),
  ].join('\n\n');
}

function lossTable(results) {
  const losses = results.flatMap((result) =>
    result.peers.filter((peer) => !peer.yardstick && ratio(result, peer) < 1).map((peer) => ({ result, peer })),
  );
  const lines = groupsOf(losses, ({ result, peer }) => `${result.name}|${peer.name}`).map((group) => [
    group[0].result.name,
    group[0].peer.name,
    group.map(({ result, peer }) => `${times(ratio(result, peer))} at ${result.size}`).join(', '),
  ]);
  return lines.length > 0 ? table(['Row', 'Peer', 'Ratio'], lines) : 'No peer won a row.';
}

/** The Markdown for the JSON of run.mjs. */
export function markdown({ machine, versions, results }) {
  const peers = Object.entries(versions)
    .map((entry) => entry.join(' '))
    .join(', ');
  const missed = results.flatMap(misses).map((miss) => `- ${miss}`);
  return [
    `Measured on ${machine}. Peers: ${peers}.`,
    "A ratio is the peer's time over ours. The one in brackets has samebits on one thread and the peer unchanged.\nA percentage is the share of the bandwidth of a loop that only moves the same bytes.",
    section('Headline', headlineTable(results)),
    ...groupsOf(results, ({ suite }) => suite).map((suite) =>
      section(`Suite \`${suite[0].suite}\``, suiteTables(suite)),
    ),
    section('Where a peer wins', lossTable(results)),
    section('Targets missed', missed.join('\n') || 'None.'),
  ].join('\n\n');
}
