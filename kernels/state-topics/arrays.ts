/** Every row of topic counts is 20 floats, five vectors, so that one word takes no inner loop. */
export const ROW: usize = 80;

export function int(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

export function addInt(array: usize, index: i32, amount: i32): void {
  store<i32>(array + ((<usize>index) << 2), int(array, index) + amount);
}

export function float(row: usize, index: i32): f32 {
  return load<f32>(row + ((<usize>index) << 2));
}

export function addFloat(row: usize, index: i32, amount: f32): void {
  const at = row + ((<usize>index) << 2);
  store<f32>(at, load<f32>(at) + amount);
}
