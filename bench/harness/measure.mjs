import { bandwidthLoop, bytesMoved } from './bandwidth.mjs';
import { Unavailable } from './library.mjs';
import { ourOwn } from './peers.mjs';
import { lengthOf, STANDARD_SIZES } from './sizes.mjs';
import { DEFAULT_CONFIGURATION, race } from './timing.mjs';

/** Shorter inputs are held to the bandwidth of one thread, and are not timed again on one. */
const THREADED_FROM = 32768;
const BANDWIDTH_TARGET = { '10M': 0.9 };

const targetAt = (target, size) => (Array.isArray(target) ? target[STANDARD_SIZES.indexOf(size)] : target) ?? undefined;

async function unlessUnavailable(start, skipped) {
  try {
    return await start();
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    skipped.push(error.message);
  }
}

/** Races the contestants that exist, and gives a map from each to its seconds, less those of its `less`. */
async function raceAll(contestants, n, effort) {
  const field = contestants.flatMap((contestant) => [contestant, contestant?.less]).filter(Boolean);
  const seconds = await race(field, n, effort);
  const secondsOf = (contestant) => seconds[field.indexOf(contestant)] ?? 0;
  return new Map(field.map((contestant) => [contestant, secondsOf(contestant) - secondsOf(contestant.less)]));
}

/** Measures one row at one size. bench/README.md describes rows. */
export async function measure(row, size, effort) {
  const n = lengthOf(size);
  const skipped = [];
  const prepared = await unlessUnavailable(() => row.prepare(n), skipped);
  const { ours: run, less, peers = [], figures = [] } = prepared ?? {};
  if (!run) return { n, peers: [], figures, skipped };

  const configuration = { ...DEFAULT_CONFIGURATION, ...row.configuration };
  const threads = row.chain || n < THREADED_FROM || configuration.backend === 'js' ? 1 : configuration.threads;
  const ours = ourOwn('ours', run, { less }).start(configuration);
  const alone = threads > 1 ? ourOwn('ours', run, { less }).start({ ...configuration, threads: 1 }) : undefined;
  const limit = row.moves && (await unlessUnavailable(() => bandwidthLoop(row.moves, n, threads), skipped));

  const rivals = [];
  const ourDigest = peers.some((peer) => peer.same) && ours.digest();
  for (const peer of peers) {
    const contestant = await unlessUnavailable(() => peer.start(configuration), skipped);
    if (!contestant) continue;
    rivals.push({ peer, contestant, sameBits: peer.same ? (await contestant.digest()) === ourDigest : undefined });
  }

  const times = await raceAll([ours, ...rivals.map(({ contestant }) => contestant), alone, limit], n, effort);
  const seconds = times.get(ours);
  return {
    n,
    seconds,
    oneThreadSeconds: times.get(alone ?? ours),
    bytesPerSecond: row.moves && bytesMoved(row.moves, n) / seconds,
    bandwidthShare: limit && times.get(limit) / seconds,
    bandwidthTarget: limit && row.memoryBound ? BANDWIDTH_TARGET[size] : undefined,
    peers: rivals.map(({ peer, contestant, sameBits }) => ({
      name: peer.name,
      seconds: times.get(contestant),
      target: targetAt(peer.target, size),
      yardstick: peer.yardstick,
      sameBits,
    })),
    figures,
    skipped,
  };
}
