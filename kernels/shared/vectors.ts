export type Address = i32;

export function floatAt(array: Address, index: i32): f32 {
  return load<f32>(array + (index << 2));
}

export function intAt(array: Address, index: i32): i32 {
  return load<i32>(array + (index << 2));
}

export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

export function addTo(address: Address, amount: v128): void {
  v128.store(address, f32x4.add(v128.load(address), amount));
}

export function sumLanes(x: v128): f32 {
  const pairs = f32x4.add(x, f32x4.shuffle(x, x, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}
