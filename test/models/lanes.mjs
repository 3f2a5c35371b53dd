// The orders that work on packets. A block is a list of panels, and a vector is a block of one panel.
import { piecesOf } from './rows.mjs';
import { foldHalves, halvingSum } from './trees.mjs';

const TILE = 8192;

/** Lane-wise `combine`, where an accumulator that has received nothing yet is undefined. */
const lanewise = (combine) => (a, b) => (a && b ? a.map((x, j) => combine(x, b[j])) : (a ?? b));

/** Sends each packet to the accumulator that `target(packet index, panel index)` names. */
function accumulate(packetsByPanel, join, target) {
  const accumulators = [];
  packetsByPanel.forEach((packets, panel) => {
    packets.forEach((packet, k) => {
      accumulators[target(k, panel)] = join(accumulators[target(k, panel)], packet);
    });
  });
  return accumulators;
}

/** The frame that all these orders share: packets become one packet, which is folded, and then the tails join. */
function reducePanels(panels, { width, combine, identity }, toOnePacket) {
  const packed = panels.length ? panels[0].length - (panels[0].length % width) : 0;
  const tails = panels.flatMap((panel) => Array.from(panel.slice(packed)));
  if (packed === 0) return tails.length ? tails.reduce(combine) : identity;
  const packetsByPanel = panels.map((panel) => piecesOf(Array.from(panel.slice(0, packed)), width));
  return tails.reduce(combine, foldHalves(toOnePacket(packetsByPanel, lanewise(combine)), combine));
}

const oneAccumulator = (packetsByPanel, join) => packetsByPanel.flat().reduce(join);

export function fourAccumulators(panels, arithmetic) {
  return reducePanels(panels, arithmetic, (packetsByPanel, join) => {
    const isWide = packetsByPanel[0].length >= 4;
    if (!isWide && panels.length < 4) return oneAccumulator(packetsByPanel, join);
    const [a0, a1, a2, a3] = accumulate(packetsByPanel, join, (k, panel) => (isWide ? k : panel) % 4);
    return join(join(a0, a1), join(a2, a3));
  });
}

export function eigenVector(terms, arithmetic) {
  return reducePanels([terms], arithmetic, ([packets], join) => {
    const paired = packets.length - (packets.length % 2);
    const [even, odd] = accumulate([packets.slice(0, paired)], join, (k) => k % 2);
    return join(join(even, odd), packets[paired]);
  });
}

export function eigenDot(terms, arithmetic) {
  return reducePanels([terms], arithmetic, (packetsByPanel, join) => {
    const [a0, a1, a2, a3] = accumulate(packetsByPanel, join, (k) => k % 4);
    return join(a0, join(a1, join(a2, a3)));
  });
}

export const eigenBlock = (panels, arithmetic) => reducePanels(panels, arithmetic, oneAccumulator);

const doubleAddition = { width: 4, combine: (a, b) => a + b, identity: 0 };

export function tiledSum(panels) {
  if (panels.length === 1) {
    return halvingSum(piecesOf(panels[0], TILE).map((tile) => fourAccumulators([tile], doubleAddition)));
  }
  if (panels.length === 0 || panels.length * panels[0].length <= TILE) return fourAccumulators(panels, doubleAddition);
  const half = Math.floor(panels.length / 2);
  return tiledSum(panels.slice(0, half)) + tiledSum(panels.slice(half));
}
