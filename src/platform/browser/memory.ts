/** The bytes that a page may use, and in one array. Browsers that do not tell are taken to have 4 GiB. */
export function memoryLimits(): { total: number; array: number } {
  const { deviceMemory = 4 } = navigator as { deviceMemory?: number };
  return { total: deviceMemory * 2 ** 30, array: 2 ** 31 - 2 ** 21 };
}

/** Browsers do not tell. */
export function usedBytes(): number {
  return 0;
}
