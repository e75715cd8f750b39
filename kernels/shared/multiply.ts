import { addProduct, Address } from './vectors';

/**
 * Writes, or adds, the product of A (height × depth) and B (depth × width) to C. B and C are stored
 * by rows. A's cells are `down` and `across` bytes apart, so it can be read transposed. `height` is
 * a multiple of 4 and `width` of 8: a tile of that size stays in registers.
 */
export function multiply(
  c: Address,
  a: Address,
  down: i32,
  across: i32,
  b: Address,
  height: i32,
  depth: i32,
  width: i32,
  adds: bool,
): void {
  const line = width << 2;
  for (let row = 0; row < height; row += 4) {
    for (let column = 0; column < line; column += 32) {
      const c0 = c + row * line + column;
      multiplyTile(c0, a + row * down, down, across, b + column, depth, line, adds);
    }
  }
}

function multiplyTile(
  c: Address,
  a: Address,
  down: i32,
  across: i32,
  b: Address,
  depth: i32,
  line: i32,
  adds: bool,
): void {
  const zero = f32x4.splat(0);
  let low0 = zero;
  let low1 = zero;
  let low2 = zero;
  let low3 = zero;
  let high0 = zero;
  let high1 = zero;
  let high2 = zero;
  let high3 = zero;
  const end = b + depth * line;
  do {
    const low = v128.load(b);
    const high = v128.load(b, 16);
    let cell = v128.load32_splat(a);
    low0 = addProduct(low0, cell, low);
    high0 = addProduct(high0, cell, high);
    cell = v128.load32_splat(a + down);
    low1 = addProduct(low1, cell, low);
    high1 = addProduct(high1, cell, high);
    cell = v128.load32_splat(a + 2 * down);
    low2 = addProduct(low2, cell, low);
    high2 = addProduct(high2, cell, high);
    cell = v128.load32_splat(a + 3 * down);
    low3 = addProduct(low3, cell, low);
    high3 = addProduct(high3, cell, high);
    a += across;
    b += line;
  } while (b < end);
  put(c, low0, high0, adds);
  put(c + line, low1, high1, adds);
  put(c + 2 * line, low2, high2, adds);
  put(c + 3 * line, low3, high3, adds);
}

function put(at: Address, low: v128, high: v128, adds: bool): void {
  v128.store(at, adds ? f32x4.add(v128.load(at), low) : low);
  v128.store(at, adds ? f32x4.add(v128.load(at, 16), high) : high, 16);
}
