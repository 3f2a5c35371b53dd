import { figure, percent, times } from './format.mjs';

/** How many times faster than the peer we are. */
export const ratio = (result, peer) => peer.seconds / result.seconds;
export const oneThreadRatio = (result, peer) => peer.seconds / result.oneThreadSeconds;

export const missesRatio = (result, peer) => ratio(result, peer) < peer.target;
export const missesBandwidth = (result) => result.bandwidthShare < result.bandwidthTarget;
export const missesLimit = ({ value, limit }) => value > limit;

/** A line for each target that a result misses. */
export const misses = (result) =>
  [
    ...result.peers
      .filter((peer) => missesRatio(result, peer))
      .map((peer) => `${times(ratio(result, peer))} ${peer.name}, target ${peer.target}×`),
    ...(missesBandwidth(result)
      ? [`${percent(result.bandwidthShare)} of the bandwidth, target ${percent(result.bandwidthTarget)}`]
      : []),
    ...result.figures.filter(missesLimit).map(({ name, value, limit }) => `${name} ${figure(value)}, limit ${limit}`),
  ].map((miss) => `${result.name} at ${result.size}: ${miss}`);

/** A line for each way in which a result is wrong. */
export const faults = (result) =>
  [
    ...(result.failure ? [result.failure] : []),
    ...result.peers.filter((peer) => peer.sameBits === false).map((peer) => `other bits than ${peer.name}`),
  ].map((fault) => `${result.name} at ${result.size}: ${fault}`);
