// In a fit the queries are the points themselves, so each pair of blocks need be measured only once.
// The blocks are dealt into piles, and every point remembers its least coarse distance to each pile.
import { getI32, setI32 } from "../memory";
import { BLOCK, blockBytes, Coarse, PAIR_BYTES } from "./coarse";
import { coarseQuery, leastLanes, lower, measureBlock } from "./coarse-distances";

export const PILES = 256;

/** For each block and each pile, an integer for each of the block's points. */
export function pileBytes(count: i32): usize {
  return <usize>((count + BLOCK - 1) / BLOCK) * <usize>PILES * PAIR_BYTES;
}

export function usePiles(room: usize, piles: usize, count: i32): void {
  // This byte makes an integer above any coarse distance.
  memory.fill(piles, 0x7f, pileBytes(count));
  changetype<Coarse>(room).piles = piles;
}

function pileAt(coarse: Coarse, block: i32, other: i32): usize {
  return coarse.piles + <usize>(block * PILES + (other & (PILES - 1))) * PAIR_BYTES;
}

/** Measures the next whole block, which has been rounded as the queries, against itself and all later ones. */
export function pileNextBlock(coarse: Coarse, count: i32): void {
  const own = coarse.piled / BLOCK;
  const pairs = coarse.pairs;
  const quartets = coarse.quartets;
  for (let other = own; other * BLOCK < count; other++) {
    const points = coarse.blocks + <usize>other * blockBytes(pairs);
    const mirror = pileAt(coarse, other, own);
    for (let q = 0; q < BLOCK; q += 2) {
      const query = coarseQuery(coarse, q);
      const norms = coarse.norms + <usize>(4 * q);
      inline.always(
        measureBlock(points, pairs, query, quartets + <usize>(16 * q), 16, mirror, norms),
      );
    }
    for (let at: usize = 0; at < PAIR_BYTES; at += 16) {
      const least = inline.always(leastLanes(quartets + (at << 2)));
      lower(pileAt(coarse, own, other) + at, i32x4.add(least, v128.load(coarse.norms + at)));
    }
  }
  coarse.piled += BLOCK;
}

/** Writes the piles of the last block's q-th point to `row`, less its own squared norm. */
export function readPiles(coarse: Coarse, q: i32, row: usize, length: i32): void {
  const piles = pileAt(coarse, coarse.piled / BLOCK - 1, 0);
  const norm = getI32(coarse.norms, q);
  for (let pile = 0; pile < length; pile++)
    setI32(row, pile, getI32(piles, pile * BLOCK + q) - norm);
}
