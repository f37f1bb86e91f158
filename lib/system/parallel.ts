/** Maps items with an asynchronous function, a few at a time, keeping their order. */
export async function mapLimited<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  let next = 0;
  const worker = async () => {
    for (let index; (index = next++) < items.length;) results[index] = await work(items[index]);
  };
  await Promise.all([worker(), worker(), worker(), worker()]);
  return results;
}
