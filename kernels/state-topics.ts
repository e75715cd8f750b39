// Collapsed Gibbs sampling for the state-transition topic model (Jo et al., 2016).

export * from './state-topics/globals';
export * from './state-topics/states';
export * from './state-topics/words';

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}
