/** `items` less one match for each of `others`. */
export function without<T>(
  items: readonly T[],
  others: readonly T[],
  keyOf: (item: T) => unknown = (item) => item,
): T[] {
  const unused = Map.groupBy(others, keyOf);
  return items.filter((item) => unused.get(keyOf(item))?.pop() === undefined);
}
